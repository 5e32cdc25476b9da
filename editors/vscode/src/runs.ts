import { randomUUID } from "node:crypto";
import * as vscode from "vscode";
import { Debugger } from "./debug";
import { Flows } from "./flows";
import { messageOf } from "./format";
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
  private profiles?: Record<"run" | "debug", vscode.TestRunProfile>;

  constructor(
    context: vscode.ExtensionContext,
    private readonly server: Server,
  ) {
    this.debugger = new Debugger(context, server);
    this.flows = new Flows(context, server, (controller) => {
      if (!vscode.workspace.isTrusted) context.subscriptions.push(vscode.workspace.onDidGrantWorkspaceTrust(() => this.addProfiles(controller)));
      else this.addProfiles(controller);
    });
  }

  /** Runs flows and folders by their URIs. A run from a line is no result of the flow's test. */
  async run(args: RunArguments, request = this.requestFor(args.line === undefined ? args.uris : [], this.profiles?.run), token?: vscode.CancellationToken): Promise<void> {
    const origin = vscode.window.activeTextEditor;
    const version = origin?.document.version;
    const failure = await this.record(request, async (runId, run) => {
      const result = await this.server.execute<RunResult>("maestro.run", { ...args, runId }, token ?? run.token);
      this.report = result.report ?? this.report;
      return result.error;
    });
    // Whoever is still watching the flow is taken to its failure; whoever has moved on is left in peace.
    const watching = origin === vscode.window.activeTextEditor && origin?.document.version === version;
    if (failure && watching && this.flows.due(request).length <= 1 && !request.continuous) {
      await vscode.window.showTextDocument(failure.uri, { selection: failure.range });
    }
  }

  /** Runs one step. That is no test result, so only its mark shows it. */
  async step(args: StepArguments): Promise<void> {
    await this.server.execute("maestro.runStep", args);
  }

  /** Debugs flows one after another. */
  async debug(uris: string[], request = this.requestFor(uris, this.profiles?.debug)): Promise<void> {
    await this.record(request, async (runId, run) => {
      for (const uri of uris) {
        const isTest = this.flows.test(uri) !== undefined;
        if (run.token.isCancellationRequested || !(await this.debugger.debug(vscode.Uri.parse(uri), runId, run, isTest))) break;
      }
      return undefined;
    });
  }

  private addProfiles(controller: vscode.TestController): void {
    const ids = (items: readonly vscode.TestItem[] = []) => items.map((item) => item.id);
    const run = async (request: vscode.TestRunRequest, token: vscode.CancellationToken) => {
      const everything = vscode.workspace.workspaceFolders?.map((folder) => folder.uri.toString()) ?? [];
      if (request.continuous) this.watch(request, token);
      else await this.run({ uris: request.include ? ids(request.include) : everything, except: ids(request.exclude) }, request);
    };
    this.profiles = {
      run: controller.createRunProfile("Run", vscode.TestRunProfileKind.Run, run, true, undefined, true),
      debug: controller.createRunProfile("Debug", vscode.TestRunProfileKind.Debug, (request) => this.debug(ids(this.flows.due(request)), request), true),
    };
  }

  /** Reruns the flows that use a file whenever it is saved. A newer save takes over from the run in progress. */
  private watch(request: vscode.TestRunRequest, token: vscode.CancellationToken): void {
    const due = new Set<vscode.TestItem>();
    let current: vscode.CancellationTokenSource | undefined;
    const saves = vscode.workspace.onDidSaveTextDocument(async (document) => {
      const using = await this.server.client.sendRequest(flowsRequest, { using: document.uri.toString() });
      const affected = this.flows.due(request).filter((test) => using.some((flow) => this.flows.test(flow.uri) === test));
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

  /** VS Code can only run a request again, as Restart does, if it has a profile. */
  private requestFor(uris: string[], profile?: vscode.TestRunProfile): vscode.TestRunRequest {
    return new vscode.TestRunRequest(uris.flatMap((uri) => this.flows.test(uri) ?? []), undefined, profile);
  }

  /** Shows the events that carry a fresh run id as one test run, for as long as `work` lasts. It returns the first failure. */
  private async record(request: vscode.TestRunRequest, work: Work): Promise<vscode.Location | undefined> {
    if (this.server.device.debugger) {
      void vscode.window.showWarningMessage("The debugger holds the device. Stop it first, or run a single step.");
      return undefined;
    }
    const run = this.flows.controller?.createTestRun(request);
    if (!run) return undefined;
    const runId = randomUUID();
    const results = new Results(run, this.flows, this.flows.due(request));
    const events = this.server.onEvent((params) => {
      if (params.runId === runId) results.observe(params);
    });
    try {
      results.end(await work(runId, run));
    } catch (error) {
      results.end(messageOf(error));
      void vscode.window.showErrorMessage(messageOf(error));
    } finally {
      events.dispose();
      run.end();
    }
    return results.firstFailure;
  }
}
