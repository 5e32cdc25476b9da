import * as vscode from "vscode";
import { messageOf } from "./format";
import { inputRequest, pickRequest, type Recorded } from "./protocol";
import type { Server } from "./server";
import type { Gesture } from "./webview/messages";

/** Turns what is done in the screen panel into steps after the cursor, one gesture at a time and in order. */
export class Recorder {
  private readonly waiting: Gesture[] = [];
  private busy = false;

  constructor(
    private readonly server: Server,
    private readonly editor: () => Promise<vscode.TextEditor>,
    private readonly screenChanged: () => void,
  ) {}

  async take(gesture: Gesture): Promise<void> {
    if (!join(this.waiting.at(-1), gesture)) this.waiting.push(gesture);
    if (this.busy) return;
    this.busy = true;
    try {
      for (let next = this.waiting.shift(); next; next = this.waiting.shift()) {
        await this.record(next);
        this.screenChanged();
      }
    } catch (error) {
      // What follows was meant for a screen that has not come.
      this.waiting.length = 0;
      void vscode.window.showErrorMessage(messageOf(error));
    }
    this.busy = false;
  }

  private async record(gesture: Gesture): Promise<void> {
    const { client } = this.server;
    const editor = await this.editor();
    const at = client.code2ProtocolConverter.asTextDocumentPositionParams(editor.document, editor.selection.active);
    const recorded: Recorded | null = await (gesture.type === "pick"
      ? client.sendRequest(pickRequest, { ...gesture, at })
      : client.sendRequest(inputRequest, { ...gesture.input, at }));
    if (!recorded?.edit || !recorded.end) {
      if (gesture.type === "pick") throw new Error("No selector picks what is at that point.");
      return;
    }
    if (recorded.secrets) await this.server.passwords.change(recorded.secrets);
    const { range, newText } = client.protocol2CodeConverter.asTextEdit(recorded.edit);
    if (!(await editor.edit((builder) => builder.replace(range, newText)))) throw new Error("The flow changed before the step could be written.");
    const end = client.protocol2CodeConverter.asPosition(recorded.end);
    editor.selection = new vscode.Selection(end, end);
    editor.revealRange(editor.selection);
    if (gesture.run && !recorded.done) await this.server.execute("maestro.runStep", { uri: at.textDocument.uri, line: end.line });
  }
}

/** Adds keys, or turns of the wheel, to those that still wait, so that a slow device builds no backlog. */
function join(last: Gesture | undefined, next: Gesture): boolean {
  if (last?.type !== "input" || next.type !== "input") return false;
  if ("text" in last.input && "text" in next.input) {
    last.input.text += next.input.text;
  } else if ("scroll" in last.input && "scroll" in next.input) {
    last.input.scroll.x += next.input.scroll.x;
    last.input.scroll.y += next.input.scroll.y;
  } else {
    return false;
  }
  return true;
}
