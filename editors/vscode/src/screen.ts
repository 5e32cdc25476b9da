import * as vscode from "vscode";
import type { Flows } from "./flows";
import { messageOf } from "./format";
import { matchRequest, pickRequest, screenRequest } from "./protocol";
import { Recorder } from "./recorder";
import type { Server } from "./server";
import type { FromPanel, ToPanel } from "./webview/messages";

/** The panel that shows the device's screen, outlines the selector at the cursor and records what is done on it. */
export class ScreenPanel {
  private panel?: vscode.WebviewPanel;
  /** The flow that was last in front. A click in the panel takes the focus from it. */
  private editor?: vscode.TextEditor;
  private readonly recorder: Recorder;
  private nextLook?: NodeJS.Timeout;
  private readonly lanes = { screen: new Latest(), matches: new Latest(), preview: new Latest() };

  constructor(
    private readonly context: vscode.ExtensionContext,
    private readonly server: Server,
    private readonly flows: Flows,
  ) {
    this.recorder = new Recorder(server, () => this.flowEditor(), () => this.refresh());
    context.subscriptions.push(
      server.onDevice(() => this.refresh()),
      vscode.window.onDidChangeActiveTextEditor((editor) => this.follow(editor)),
      vscode.window.onDidChangeTextEditorSelection(({ textEditor }) => this.follow(textEditor)),
    );
  }

  async show(): Promise<void> {
    this.follow(vscode.window.activeTextEditor);
    if (this.panel) {
      this.panel.reveal(undefined, true);
      return;
    }
    const root = this.context.extensionUri;
    const place = { viewColumn: vscode.ViewColumn.Beside, preserveFocus: true };
    this.panel = vscode.window.createWebviewPanel("maestro.screen", "Maestro Screen", place, { enableScripts: true, localResourceRoots: [root] });
    this.panel.onDidDispose(() => (this.panel = undefined));
    const { webview } = this.panel;
    webview.onDidReceiveMessage((message: FromPanel) => this.receive(message).catch((error: unknown) => vscode.window.showErrorMessage(messageOf(error))));
    const page = new TextDecoder().decode(await vscode.workspace.fs.readFile(vscode.Uri.joinPath(root, "media", "screen.html")));
    webview.html = page.replaceAll("{{origin}}", webview.cspSource).replaceAll("{{root}}", webview.asWebviewUri(root).toString());
  }

  /** Fetches the screen again, if the panel is in sight. A step ends before the app has drawn its result, so it looks until two pictures agree. */
  private refresh(looksLeft = 8, previous?: string): void {
    clearTimeout(this.nextLook);
    this.post("screen", async () => {
      const running = ["running", "debugging"].includes(this.server.device.state);
      const screen = running ? null : await this.server.client.sendRequest(screenRequest);
      if (screen && screen.png !== previous && looksLeft > 0) {
        clearTimeout(this.nextLook);
        this.nextLook = setTimeout(() => this.refresh(looksLeft - 1, screen.png), 400);
      }
      this.outline();
      return { type: "screen", screen, running };
    });
  }

  private follow(editor?: vscode.TextEditor): void {
    if (!editor || !this.flows.has(editor.document.uri)) return;
    this.editor = editor;
    this.outline();
  }

  private outline(): void {
    this.post("matches", async () => {
      const matches = this.editor ? await this.server.client.sendRequest(matchRequest, this.cursor(this.editor)) : null;
      return { type: "matches", matches };
    });
  }

  private async receive(message: FromPanel): Promise<void> {
    if (message.type === "refresh") this.refresh();
    else if (message.type === "start") await vscode.commands.executeCommand("maestro.run", { uris: [(await this.flowEditor()).document.uri.toString()] });
    else if (message.type === "point") this.post("preview", async () => ({ type: "preview", picked: await this.server.client.sendRequest(pickRequest, message) }));
    else await this.recorder.take(message);
  }

  /** Brings the flow into sight. The focus stays in the panel, or the next keys would land in the YAML. */
  private async flowEditor(): Promise<vscode.TextEditor> {
    if (!this.editor || this.editor.document.isClosed) throw new Error("Put the cursor in a flow first: the step goes after it.");
    if (vscode.window.visibleTextEditors.includes(this.editor)) return this.editor;
    const { document, viewColumn, selection } = this.editor;
    return (this.editor = await vscode.window.showTextDocument(document, { viewColumn, selection, preserveFocus: true }));
  }

  private cursor(editor: vscode.TextEditor) {
    return this.server.client.code2ProtocolConverter.asTextDocumentPositionParams(editor.document, editor.selection.active);
  }

  private post(lane: ToPanel["type"], produce: () => Promise<ToPanel>): void {
    if (!this.panel?.visible) return;
    void this.lanes[lane].run(async () => {
      try {
        const message = await produce();
        await this.panel?.webview.postMessage(message);
      } catch (error) {
        this.server.client.warn(`The screen panel was not updated: ${messageOf(error)}`, undefined, false);
      }
    });
  }
}

/** Runs one job at a time, and of those that wait only the newest, so that a slow device builds no backlog. */
class Latest {
  private busy = false;
  private next?: () => Promise<void>;

  async run(job: () => Promise<void>): Promise<void> {
    this.next = job;
    if (this.busy) return;
    this.busy = true;
    while (this.next) {
      const current: () => Promise<void> = this.next;
      this.next = undefined;
      await current();
    }
    this.busy = false;
  }
}
