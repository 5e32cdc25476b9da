import * as path from "node:path";
import * as vscode from "vscode";
import { Adapter, type AdapterMessage, resumes } from "./adapter";
import type { Marks } from "./marks";
import { program } from "./programs";
import { debugEventRequest, type RunEvent } from "./protocol";
import type { Server } from "./server";

/** Starts `maestro-run dap`, and passes its run's events to the server, which shows them as any other run's. */
export class Debugger {
  /** Keeps the events in order. */
  private relayed: Promise<unknown> = Promise.resolve();

  constructor(
    context: vscode.ExtensionContext,
    private readonly server: Server,
    private readonly marks: Marks,
  ) {
    context.subscriptions.push(
      vscode.debug.registerDebugConfigurationProvider("maestro", {
        resolveDebugConfiguration: (_folder, given) => this.complete(given),
        resolveDebugConfigurationWithSubstitutedVariables: (folder, given) => this.prepare(folder, given),
      }),
      vscode.debug.registerDebugAdapterDescriptorFactory("maestro", {
        createDebugAdapterDescriptor: () => new vscode.DebugAdapterInlineImplementation(new Adapter(program(context, "maestro-run"))),
      }),
      vscode.debug.registerDebugAdapterTrackerFactory("maestro", { createDebugAdapterTracker: (session) => this.track(session) }),
    );
  }

  /** Debugs a flow to its end. It is false if the debugger did not start. */
  async debug(uri: vscode.Uri, runId: string, testRun: vscode.TestRun): Promise<boolean> {
    const listeners: vscode.Disposable[] = [];
    const ended = new Promise<void>((resolve) => {
      const ours = (session: vscode.DebugSession) => session.configuration.runId === runId;
      listeners.push(
        vscode.debug.onDidStartDebugSession((session) => {
          if (ours(session)) listeners.push(testRun.token.onCancellationRequested(() => vscode.debug.stopDebugging(session)));
        }),
        vscode.debug.onDidTerminateDebugSession((session) => {
          if (ours(session)) resolve();
        }),
      );
    });
    try {
      const configuration = { type: "maestro", request: "launch", name: path.basename(uri.fsPath), program: uri.fsPath, runId };
      if (!(await vscode.debug.startDebugging(vscode.workspace.getWorkspaceFolder(uri), configuration, { testRun }))) return false;
      await ended;
      await this.relayed;
      return true;
    } finally {
      vscode.Disposable.from(...listeners).dispose();
    }
  }

  /** F5 with no launch.json gives an empty configuration. */
  private complete(given: vscode.DebugConfiguration): vscode.DebugConfiguration {
    return given.request ? given : { ...given, type: "maestro", request: "launch", name: "Debug flow", program: "${file}" };
  }

  private async prepare(folder: vscode.WorkspaceFolder | undefined, given: vscode.DebugConfiguration): Promise<vscode.DebugConfiguration> {
    await this.server.execute("maestro.release");
    const { device, profile, headless, env } = this.server.settings();
    const cwd = folder?.uri.fsPath ?? path.dirname(given.program as string);
    return { cwd, device, profile, headless, ...given, env: { ...env, ...(given.env as object | undefined) } };
  }

  private track(session: vscode.DebugSession): vscode.DebugAdapterTracker {
    const runId = (session.configuration.runId as string | undefined) ?? session.id;
    const { server } = this;
    this.marks.clear();
    return {
      onWillStartSession: () => server.setDebugger("debugging"),
      onDidSendMessage: ({ event, command, success, body }: AdapterMessage) => {
        if (event === "maestro/runEvent") {
          const relay = () => server.client.sendRequest(debugEventRequest, { runId, event: body as RunEvent });
          this.relayed = this.relayed.then(relay).catch((error: unknown) => server.client.error("A debugger's event was lost.", error, false));
        } else if (event === "stopped" || command === "evaluate") {
          server.setDebugger("paused");
        } else if (success && resumes.has(command)) {
          server.setDebugger("debugging");
        }
      },
      onWillStopSession: () => server.setDebugger(undefined),
    };
  }
}
