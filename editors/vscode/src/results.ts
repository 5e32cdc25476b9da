import * as vscode from "vscode";
import type { Location } from "vscode-languageclient";
import type { Flows } from "./flows";
import { duration } from "./format";
import type { EventParams } from "./protocol";

const signs = { passed: "\x1b[32m✓\x1b[0m", failed: "\x1b[31m✗\x1b[0m", warned: "\x1b[33m!\x1b[0m", skipped: "-" };

/** Writes a run's events into the Test Explorer: states, failures and output. */
export class Results {
  private readonly tests = new Map<number | undefined, vscode.TestItem | undefined>();
  /** The title of the step that starts at each place, for naming stack frames. */
  private readonly titles = new Map<string, string | undefined>();
  private readonly unfinished: Set<vscode.TestItem>;

  constructor(
    private readonly run: vscode.TestRun,
    private readonly flows: Flows,
    uris: string[],
  ) {
    this.unfinished = new Set(uris.flatMap((uri) => flows.test(uri) ?? []));
    for (const test of this.unfinished) run.enqueued(test);
  }

  /** Ends the flows that have no result yet with a fault of the runner. */
  abort(reason: string): void {
    for (const test of this.unfinished) this.run.errored(test, new vscode.TestMessage(reason));
  }

  observe({ event, location, stack = [] }: EventParams): void {
    if (event.event === "flowStart" && location) this.tests.set(event.flowId, this.flows.test(location.uri));
    const test = this.tests.get(event.flowId);
    const print = (text: string) => this.run.appendOutput(`${text}\n`.replace(/\r?\n/g, "\r\n"), undefined, test);
    const indent = "  ".repeat(stack.length + 1);

    switch (event.event) {
      case "flowStart":
        if (test) this.run.started(test);
        print(`\x1b[1m${plain(event.name)}\x1b[0m${event.device ? ` on ${plain(event.device.name)}` : ""}`);
        break;
      case "stepStart":
        if (location) this.titles.set(place(location), event.title);
        break;
      case "stepEnd":
        print(`${indent}${signs[event.status ?? "skipped"]} ${plain(event.title)}  \x1b[2m${duration(event.durationMs)}  ${location ? place(location) : ""}\x1b[0m`);
        if (event.message && event.status !== "failed") print(`${indent}  ${plain(event.message)}`);
        break;
      case "log":
        print(`${indent}${plain(event.message)}`);
        break;
      case "flowEnd":
        if (test) this.unfinished.delete(test);
        if (event.interrupted || event.status === "skipped") {
          if (test) this.run.skipped(test);
        } else if (event.status === "failed") {
          const chain = location ? [location, ...stack] : [];
          print([`\x1b[31m${plain(event.message)}\x1b[0m`, ...chain.map((at) => `  at ${place(at)}`)].join("\n"));
          if (test) this.run.failed(test, this.failure(event.message ?? "The flow failed.", chain), event.durationMs);
        } else if (test) {
          this.run.passed(test, event.durationMs);
        }
        break;
    }
  }

  private failure(text: string, chain: Location[]): vscode.TestMessage {
    const message = new vscode.TestMessage(text);
    const [failed] = chain;
    if (failed) message.location = new vscode.Location(vscode.Uri.parse(failed.uri), start(failed));
    message.stackTrace = chain.map(
      (at) => new vscode.TestMessageStackFrame(this.titles.get(place(at)) ?? "flow", vscode.Uri.parse(at.uri), start(at)),
    );
    return message;
  }
}

function start({ range }: Location): vscode.Position {
  return new vscode.Position(range.start.line, range.start.character);
}

/** `path:line:column`, which the terminal makes a link. */
function place({ uri, range }: Location): string {
  return `${vscode.workspace.asRelativePath(vscode.Uri.parse(uri), false)}:${range.start.line + 1}:${range.start.character + 1}`;
}

/** The output is a terminal, and an app's text must not steer it. */
function plain(text = ""): string {
  return text.replace(/[^\P{Cc}\n\t]/gu, "");
}
