import * as vscode from "vscode";
import { duration } from "./format";
import type { EventParams, Status } from "./protocol";
import type { Server } from "./server";

type State = Status | "running";

interface Mark {
  state: State;
  note: string;
}

/** The marks of one flow's last run: by URI, then by line. */
type Run = Map<string, Map<number, Mark>>;

const looks: Record<State, { sign: string; colour: string }> = {
  running: { sign: "…", colour: "testing.iconQueued" },
  passed: { sign: "✓", colour: "testing.iconPassed" },
  failed: { sign: "✗", colour: "testing.iconFailed" },
  warned: { sign: "!", colour: "editorWarning.foreground" },
  skipped: { sign: "-", colour: "testing.iconSkipped" },
};

/** Shows each step's state and duration after its line. An icon in the gutter would stop a click there from setting a breakpoint. */
export class Marks {
  /** By the flow's URI, the latest last. */
  private readonly runs = new Map<string, Run>();
  /** The run that is under way. */
  private current?: Run;
  /** The files that have a failure's diagnostic. */
  private readonly failing = new Set<string>();
  private readonly highlight = vscode.window.createTextEditorDecorationType({
    isWholeLine: true,
    backgroundColor: new vscode.ThemeColor("editor.wordHighlightStrongBackground"),
  });
  private readonly notes = vscode.window.createTextEditorDecorationType({
    // Small and slanted, so that it is not taken for the step's value.
    after: { fontStyle: "italic", margin: "0 0 0 3ch", textDecoration: "none; font-size: 80%" },
  });

  constructor(context: vscode.ExtensionContext, server: Server) {
    context.subscriptions.push(
      this.notes,
      this.highlight,
      server.onEvent((params) => this.observe(params)),
      server.onDevice(({ state }) => {
        if (state === "cold" || state === "warm") this.forgetRunning();
      }),
      vscode.languages.onDidChangeDiagnostics(({ uris }) => uris.forEach((uri) => this.reconcile(uri))),
      vscode.window.onDidChangeVisibleTextEditors(() => this.draw()),
      vscode.workspace.onDidChangeTextDocument((change) => this.follow(change)),
    );
  }

  clear(): void {
    this.runs.clear();
    this.draw();
  }

  private observe({ event, location, flow }: EventParams): void {
    if (flow && event.event === "flowStart") {
      this.runs.delete(normal(flow));
      this.current = this.runOf(normal(flow));
      this.draw();
    } else if (flow && event.event === "flowEnd") {
      this.current = undefined;
      this.draw();
    } else if (location && (event.event === "stepStart" || event.event === "stepEnd")) {
      const uri = normal(location.uri);
      const run = flow ? this.runOf(normal(flow)) : (this.shownIn(uri) ?? this.runOf(uri));
      const marks = run.get(uri) ?? new Map<number, Mark>();
      const state = event.status ?? "running";
      const note = state === "running" ? "" : state === "skipped" ? state : duration(event.durationMs);
      if (event.interrupted) marks.delete(location.range.start.line);
      else marks.set(location.range.start.line, { state, note });
      run.set(uri, marks);
      this.draw(uri);
    }
  }

  private runOf(flow: string): Run {
    const run = this.runs.get(flow) ?? new Map<string, Map<number, Mark>>();
    this.runs.set(flow, run);
    return run;
  }

  /** A file shows one run: the one under way, else the latest that failed in it, else the latest. */
  private shownIn(uri: string): Run | undefined {
    if (this.current?.has(uri)) return this.current;
    const latestFirst = [...this.runs.values()].filter((run) => run.has(uri)).reverse();
    return latestFirst.find((run) => hasFailure(run.get(uri))) ?? latestFirst[0];
  }

  /** A runner that died leaves steps that never end. */
  private forgetRunning(): void {
    this.current = undefined;
    for (const marks of [...this.runs.values()].flatMap((run) => [...run.values()])) {
      for (const [line, mark] of marks) if (mark.state === "running") marks.delete(line);
    }
    this.draw();
  }

  /** Moves marks with their lines, and drops those of edited lines. */
  private follow({ document, contentChanges }: vscode.TextDocumentChangeEvent): void {
    const uri = document.uri.toString();
    for (const run of this.runs.values()) {
      const marks = run.get(uri);
      if (marks) run.set(uri, contentChanges.reduce(moved, marks));
    }
    this.draw(uri);
  }

  /** Drops the failed marks of a file in which the server has taken every failure back, as it does when a calling step is edited. */
  private reconcile(uri: vscode.Uri): void {
    if (vscode.languages.getDiagnostics(uri).some(({ code }) => (typeof code === "object" ? code.value : code) === "step-failed")) {
      this.failing.add(uri.toString());
    } else if (this.failing.delete(uri.toString()) && !this.current) {
      for (const run of this.runs.values()) {
        if (!hasFailure(run.get(uri.toString()))) continue;
        for (const marks of run.values()) for (const [line, mark] of marks) if (mark.state === "failed") marks.delete(line);
      }
      this.draw();
    }
  }

  private draw(only?: string): void {
    for (const editor of vscode.window.visibleTextEditors) {
      const { document } = editor;
      const uri = document.uri.toString();
      if (only && uri !== only) continue;
      const marks = [...(this.shownIn(uri)?.get(uri) ?? [])].filter(([line]) => line < document.lineCount);
      const end = (line: number) => new vscode.Range(document.lineAt(line).range.end, document.lineAt(line).range.end);
      const after = ({ state, note }: Mark) => ({ contentText: `${looks[state].sign} ${note}`, color: new vscode.ThemeColor(looks[state].colour) });
      editor.setDecorations(this.highlight, marks.filter(([, mark]) => mark.state === "running").map(([line]) => end(line)));
      editor.setDecorations(this.notes, marks.map(([line, mark]) => ({ range: end(line), renderOptions: { after: after(mark) } })));
    }
  }
}

function normal(uri: string): string {
  return vscode.Uri.parse(uri).toString();
}

function hasFailure(marks?: Map<number, Mark>): boolean {
  return [...(marks?.values() ?? [])].some((mark) => mark.state === "failed");
}

function moved(marks: Map<number, Mark>, { range, text }: vscode.TextDocumentContentChangeEvent): Map<number, Mark> {
  const shift = text.split("\n").length - 1 - (range.end.line - range.start.line);
  const keepsFirst = range.isEmpty && range.start.character > 0 && /^\r?\n/.test(text);
  const keepsLast = range.end.character === 0 && (text.endsWith("\n") || (text === "" && range.start.character === 0));
  const now = new Map<number, Mark>();
  for (const [line, mark] of marks) {
    if (line < range.start.line || (line === range.start.line && keepsFirst)) now.set(line, mark);
    else if (line > range.end.line || (line === range.end.line && keepsLast)) now.set(line + shift, mark);
  }
  return now;
}
