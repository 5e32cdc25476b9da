import { type ChildProcessWithoutNullStreams, spawn } from "node:child_process";
import * as vscode from "vscode";
import { type Message, StreamMessageReader, StreamMessageWriter } from "vscode-languageclient/node";

/** The parts of a Debug Adapter Protocol message that the extension reads. */
export interface AdapterMessage {
  type: string;
  event?: string;
  command?: string;
  success?: boolean;
  body?: unknown;
}

/** The requests after which the debugger reads the flow from the disk again. */
export const resumes = new Set<string | undefined>(["continue", "next", "stepIn", "stepOut", "restartFrame", "goto"]);

/**
 * `maestro-run dap`, with dirty files saved before each resume. Otherwise a
 * step that was mended but not saved would fail for good on "Continue".
 */
export class Adapter extends vscode.Disposable implements vscode.DebugAdapter {
  private readonly messages = new vscode.EventEmitter<AdapterMessage>();
  readonly onDidSendMessage = this.messages.event;
  private readonly child: ChildProcessWithoutNullStreams;
  private readonly writer: StreamMessageWriter;
  private sent = Promise.resolve();
  private over = false;

  constructor(program: string) {
    super(() => this.end());
    this.child = spawn(program, ["dap"], { windowsHide: true });
    // The two protocols frame their messages alike.
    this.writer = new StreamMessageWriter(this.child.stdin);
    new StreamMessageReader(this.child.stdout).listen((message) => this.messages.fire(message as unknown as AdapterMessage));
    let errors = "";
    this.child.stderr.on("data", (chunk: Buffer) => (errors += chunk.toString()));
    this.child.on("error", (error) => this.die(error.message));
    this.child.on("close", (code, signal) => {
      if (code !== 0) this.die(errors.split("\n")[0] || (signal ?? `status ${String(code)}`));
    });
  }

  handleMessage(message: AdapterMessage): void {
    const send = async () => {
      if (resumes.has(message.command) || message.command === "gotoTargets") await vscode.workspace.saveAll();
      await this.writer.write(message as unknown as Message);
    };
    // A write fails only if the program has ended, which `die` reports.
    this.sent = this.sent.then(send).catch(() => undefined);
  }

  /** The debugger lets go of its device and ends when its input closes. */
  private end(): void {
    this.over = true;
    void this.sent.then(() => this.child.stdin.end());
  }

  private die(reason: string): void {
    if (this.over) return;
    this.over = true;
    void vscode.window.showErrorMessage(`The debugger, maestro-run, ended: ${reason}`);
    this.messages.fire({ type: "event", event: "terminated" });
  }
}
