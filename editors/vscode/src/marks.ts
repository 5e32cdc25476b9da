import * as vscode from "vscode";
import { duration } from "./format";
import type { EventParams, Status } from "./protocol";
import type { Server } from "./server";

type State = Status | "running";

interface Mark {
  state: State;
  note: string;
}

const signs: Record<State, string> = { running: "…", passed: "✓", failed: "✗", warned: "!", skipped: "" };

/** Shows each step's state in the gutter and its duration after the line. */
export class Marks {
  /** By URI, then by line. */
  private readonly files = new Map<string, Map<number, Mark>>();
  private readonly icons = new Map<State, vscode.TextEditorDecorationType>();
  private readonly notes = vscode.window.createTextEditorDecorationType({
    // Small and slanted, so that it is not taken for the step's value.
    after: { color: new vscode.ThemeColor("editorCodeLens.foreground"), fontStyle: "italic", margin: "0 0 0 3ch", textDecoration: "none; font-size: 80%" },
  });

  constructor(
    context: vscode.ExtensionContext,
    private readonly server: Server,
  ) {
    for (const state of Object.keys(signs) as State[]) {
      const highlight = { isWholeLine: true, backgroundColor: new vscode.ThemeColor("editor.wordHighlightStrongBackground") };
      const gutterIconPath = context.asAbsolutePath(`media/${state}.svg`);
      this.icons.set(state, vscode.window.createTextEditorDecorationType({ gutterIconPath, gutterIconSize: "contain", ...(state === "running" && highlight) }));
    }
    context.subscriptions.push(
      this.notes,
      ...this.icons.values(),
      server.onEvent((params) => this.observe(params)),
      server.onDevice(({ state }) => {
        if (state === "cold" || state === "warm") this.forgetRunning();
        else this.draw();
      }),
      vscode.window.onDidChangeVisibleTextEditors(() => this.draw()),
      vscode.workspace.onDidChangeTextDocument((change) => this.follow(change)),
    );
  }

  clear(): void {
    this.files.clear();
    this.draw();
  }

  private observe({ event, location }: EventParams): void {
    if (!location || (event.event !== "stepStart" && event.event !== "stepEnd")) return;
    const uri = vscode.Uri.parse(location.uri).toString();
    const marks = this.files.get(uri) ?? new Map<number, Mark>();
    const state = event.status ?? "running";
    const note = state === "running" ? "" : state === "skipped" ? state : duration(event.durationMs);
    this.files.set(uri, marks.set(location.range.start.line, { state, note }));
    this.draw(uri);
  }

  /** A runner that died leaves steps that never end. */
  private forgetRunning(): void {
    for (const marks of this.files.values()) {
      for (const [line, mark] of marks) if (mark.state === "running") marks.delete(line);
    }
    this.draw();
  }

  /** Moves marks with their lines, and drops those of edited lines. */
  private follow({ document, contentChanges }: vscode.TextDocumentChangeEvent): void {
    const uri = document.uri.toString();
    let marks = this.files.get(uri);
    if (!marks) return;
    for (const { range, text } of contentChanges) {
      const shift = text.split("\n").length - 1 - (range.end.line - range.start.line);
      const keepsFirst = range.isEmpty && range.start.character > 0 && /^\r?\n/.test(text);
      const keepsLast = range.end.character === 0 && (text.endsWith("\n") || (text === "" && range.start.character === 0));
      const moved = new Map<number, Mark>();
      for (const [line, mark] of marks) {
        if (line < range.start.line || (line === range.start.line && keepsFirst)) moved.set(line, mark);
        else if (line > range.end.line || (line === range.end.line && keepsLast)) moved.set(line + shift, mark);
      }
      marks = moved;
    }
    this.files.set(uri, marks);
    this.draw(uri);
  }

  private draw(only?: string): void {
    // The debugger needs the gutter for its breakpoints and its arrow.
    const debugging = this.server.device.debugger;
    const text = ({ state, note }: Mark) => (debugging ? `${signs[state]} ${note}` : note);
    for (const editor of vscode.window.visibleTextEditors) {
      const { document } = editor;
      if (only && document.uri.toString() !== only) continue;
      const marks = [...(this.files.get(document.uri.toString()) ?? [])].filter(([line]) => line < document.lineCount);
      const end = (line: number) => new vscode.Range(document.lineAt(line).range.end, document.lineAt(line).range.end);
      for (const [state, icon] of this.icons) {
        editor.setDecorations(icon, debugging ? [] : marks.filter(([, mark]) => mark.state === state).map(([line]) => end(line)));
      }
      editor.setDecorations(this.notes, marks.map(([line, mark]) => ({ range: end(line), renderOptions: { after: { contentText: text(mark) } } })));
    }
  }
}
