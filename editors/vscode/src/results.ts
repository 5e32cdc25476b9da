import * as vscode from "vscode";
import type { Location } from "vscode-languageclient";
import type { Flows } from "./flows";
import { duration } from "./format";
import type { EventParams } from "./protocol";

const signs = { passed: "\x1b[32m✓\x1b[0m", failed: "\x1b[31m✗\x1b[0m", warned: "\x1b[33m!\x1b[0m", skipped: "-" };

interface OpenStep {
  title: string;
  place: string;
  /** Whether its title stands in the output, above the steps in it. */
  announced: boolean;
}

/** Writes a run's events into the Test Explorer: states, failures and output. An editor's run has one flow going at a time. */
export class Results {
  private readonly unfinished: Set<vscode.TestItem>;
  private test?: vscode.TestItem;
  /** The steps under way, outermost first. */
  private open: OpenStep[] = [];
  /** The title of the step at each place, for naming stack frames. */
  private readonly titles = new Map<string, string>();
  /** What the last step to fail said. */
  private explanation?: string;
  /** Whether the flow under way got a device. */
  private began = false;
  /** The first fault outside any flow, such as a browser that did not start. */
  private fault?: string;
  firstFailure?: vscode.Location;

  constructor(
    private readonly run: vscode.TestRun,
    private readonly flows: Flows,
    tests: vscode.TestItem[],
  ) {
    this.unfinished = new Set(tests);
    for (const test of this.unfinished) run.enqueued(test);
  }

  /** Ends the flows that have no result: as errors if the run broke off, and else as left out. */
  end(error?: string): void {
    for (const test of this.unfinished) {
      if (error) this.run.errored(test, new vscode.TestMessage(error));
      else this.run.skipped(test);
    }
  }

  observe(params: EventParams): void {
    const { event, location } = params;
    switch (event.event) {
      case "flowStart":
        this.test = location && !params.partial ? this.flows.test(location.uri) : undefined;
        this.open = [];
        this.explanation = undefined;
        this.began = event.device !== undefined;
        if (this.test && this.began) this.run.started(this.test);
        this.print(0, `\x1b[1m${plain(event.name)}\x1b[0m${event.device ? ` on ${plain(event.device.name)}` : ""}`);
        break;
      case "stepStart":
        this.startStep({ title: plain(event.title), place: location ? place(location) : "", announced: false });
        break;
      case "stepEnd":
        this.endStep(params);
        break;
      case "log":
        if (event.level === "error") this.fault ??= event.message;
        // The checker's warnings come outside any step, so they name their place.
        this.print(this.open.length, `${location && this.open.length === 0 ? `${place(location)}: ` : ""}${plain(event.message)}`);
        break;
      case "flowEnd":
        this.endFlow(params);
        break;
    }
  }

  private startStep(step: OpenStep): void {
    const parent = this.open.at(-1);
    if (parent && !parent.announced) {
      parent.announced = true;
      this.print(this.open.length, `▸ ${parent.title}  ${dim(parent.place)}`);
    }
    this.open.push(step);
    this.titles.set(step.place, step.title);
  }

  private endStep({ event, failure }: EventParams): void {
    const status = event.interrupted ? "skipped" : (event.status ?? "skipped");
    const depth = this.open.length;
    const step = this.open.pop();
    if (!step || step.announced) return;
    this.print(depth, `${signs[status]} ${step.title}  ${dim(`${duration(event.durationMs)}  ${step.place}`)}`);
    if (status === "failed") this.explanation = failure;
    else if (event.message) this.print(depth + 1, plain(event.message));
  }

  private endFlow({ event, location, stack = [], partial }: EventParams): void {
    const { test } = this;
    const chain = location ? [location, ...stack] : stack;
    if (event.status === "failed" && !event.interrupted) {
      const message = event.message ?? "The flow failed.";
      const text = this.explanation?.startsWith(message) ? this.explanation : message;
      this.print(0, [`\x1b[31m${plain(text)}\x1b[0m`, ...chain.map((at) => `  at ${place(at)}`)].join("\n"));
      const failure = this.failure(text, chain);
      this.firstFailure ??= failure.location;
      if (test) this.run[this.began ? "failed" : "errored"](test, failure, event.durationMs);
    } else if (!test) {
      return;
    } else if (!this.began && this.fault) {
      this.run.errored(test, new vscode.TestMessage(this.fault));
    } else if (event.status === "passed" && !partial) {
      this.run.passed(test, event.durationMs);
    } else {
      this.run.skipped(test);
    }
    if (test) this.unfinished.delete(test);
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

  private print(depth: number, text: string): void {
    this.run.appendOutput(`${"  ".repeat(depth)}${text}\n`.replace(/\n/g, "\r\n"), undefined, this.test);
  }
}

function dim(text: string): string {
  return `\x1b[2m${text}\x1b[0m`;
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
