import { randomUUID } from "node:crypto";
import * as vscode from "vscode";
import { Debugger } from "./debug";
import { Flows } from "./flows";
import { messageOf } from "./format";
import type { Marks } from "./marks";
import { flowsRequest, type RunArguments, type RunResult, type StepArguments } from "./protocol";
import { Results } from "./results";
import type { Server } from "./server";

/** Carries out a run, and returns any fault of the runner that the user has been told of. */
type Work = (runId: string, run: vscode.TestRun) => Promise<string | undefined>;

/** Starts runs, whether a lens, a command or the Test Explorer asks, and shows each as a test run. */
export class Runs {
  readonly flows: Flows;
  /** The last run's HTML report. */
  report?: string;
  private readonly debugger: Debugger;

  constructor(
    context: vscode.ExtensionContext,
    private readonly server: Server,
    private readonly marks: Marks,
  ) {
    this.debugger = new Debugger(context, server, marks);
    this.flows = new Flows(context, server, (controller) => {
      if (!vscode.workspace.isTrusted) context.subscriptions.push(vscode.workspace.onDidGrantWorkspaceTrust(() => this.addProfiles(controller)));
      else this.addProfiles(controller);
    });
  }

  /** Runs flows by their URIs, from a line if one is given. */
  async run(args: RunArguments, request = this.requestFor(args.uris), token?: vscode.CancellationToken): Promise<void> {
    const origin = vscode.window.activeTextEditor;
    const version = origin?.document.version;
    const failure = await this.record(request, args.uris, async (runId, run) => {
      const result = await this.server.execute<RunResult>("maestro.run", { ...args, runId }, token ?? run.token);
      this.report = result.report ?? this.report;
      return result.error;
    });
    // Whoever is still watching the flow is taken to its failure; whoever has moved on is left in peace.
    const watching = origin === vscode.window.activeTextEditor && origin?.document.version === version;
    if (failure && watching && args.uris.length === 1 && !request.continuous) {
      await vscode.window.showTextDocument(failure.uri, { selection: failure.range });
    }
  }

  /** Runs one step. That is no test result, so only the gutter shows it. */
  async step(args: StepArguments): Promise<void> {
    await this.server.execute("maestro.runStep", args);
  }

  /** Debugs flows one after another. */
  async debug(uris: string[], request = this.requestFor(uris)): Promise<void> {
    await this.record(request, uris, async (runId, run) => {
      for (const uri of uris) {
        if (run.token.isCancellationRequested || !(await this.debugger.debug(vscode.Uri.parse(uri), runId, run))) break;
      }
      return undefined;
    });
  }

  private addProfiles(controller: vscode.TestController): void {
    const uris = (request: vscode.TestRunRequest) => this.flows.selected(request).map((test) => test.id);
    const run = async (request: vscode.TestRunRequest, token: vscode.CancellationToken) => {
      if (request.continuous) this.watch(request, token);
      else await this.run({ uris: uris(request) }, request);
    };
    controller.createRunProfile("Run", vscode.TestRunProfileKind.Run, run, true, undefined, true);
    controller.createRunProfile("Debug", vscode.TestRunProfileKind.Debug, (request) => this.debug(uris(request), request), true);
  }

  /** Reruns the flows that use a file whenever it is saved. A newer save takes over from the run in progress. */
  private watch(request: vscode.TestRunRequest, token: vscode.CancellationToken): void {
    const due = new Set<vscode.TestItem>();
    let current: vscode.CancellationTokenSource | undefined;
    const saves = vscode.workspace.onDidSaveTextDocument(async (document) => {
      const using = await this.server.client.sendRequest(flowsRequest, { using: document.uri.toString() });
      const affected = this.flows.selected(request).filter((test) => using.some((flow) => this.flows.test(flow.uri) === test));
      if (affected.length === 0) return;
      for (const test of affected) due.add(test);
      current?.cancel();
      const mine = (current = new vscode.CancellationTokenSource());
      const tests = [...due];
      await this.run({ uris: tests.map((test) => test.id) }, new vscode.TestRunRequest(tests, undefined, request.profile, true), mine.token);
      if (current === mine) due.clear();
    });
    token.onCancellationRequested(() => {
      saves.dispose();
      current?.cancel();
    });
  }

  private requestFor(uris: string[]): vscode.TestRunRequest {
    return new vscode.TestRunRequest(uris.flatMap((uri) => this.flows.test(uri) ?? []));
  }

  /** Shows the events that carry a fresh run id as one test run, for as long as `work` lasts. It returns the first failure. */
  private async record(request: vscode.TestRunRequest, uris: string[], work: Work): Promise<vscode.Location | undefined> {
    const run = this.flows.controller?.createTestRun(request);
    if (!run) return undefined;
    this.marks.clear();
    const runId = randomUUID();
    const results = new Results(run, this.flows, uris);
    const events = this.server.onEvent((params) => {
      if (params.runId === runId) results.observe(params);
    });
    try {
      const fault = await work(runId, run);
      if (fault) results.abort(fault);
    } catch (error) {
      results.abort(messageOf(error));
      void vscode.window.showErrorMessage(messageOf(error));
    } finally {
      events.dispose();
      run.end();
    }
    return results.firstFailure;
  }
}
