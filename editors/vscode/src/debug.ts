import * as path from "node:path";
import * as vscode from "vscode";
import { program } from "./programs";
import type { Server } from "./server";

/** Starts `maestro-run dap`. The server attends to it by itself, and shows its run as any other. */
export class Debugger {
  constructor(
    context: vscode.ExtensionContext,
    private readonly server: Server,
  ) {
    context.subscriptions.push(
      vscode.debug.registerDebugConfigurationProvider("maestro", {
        resolveDebugConfiguration: (_folder, given) => this.complete(given),
        resolveDebugConfigurationWithSubstitutedVariables: (folder, given) => this.prepare(folder, given),
      }),
      // The client holds an edit back for a moment, until it has anything else to send. Continue must not overtake it.
      vscode.workspace.onDidChangeTextDocument(() => server.device.debugger && server.client.sendNotification("$/flush")),
      vscode.debug.registerDebugAdapterDescriptorFactory("maestro", {
        createDebugAdapterDescriptor: () => new vscode.DebugAdapterExecutable(program(context, "maestro-run"), ["dap"]),
      }),
    );
  }

  /** Debugs a flow to its end. It is false if the debugger did not start. */
  async debug(uri: vscode.Uri, runId: string, testRun: vscode.TestRun, isTest: boolean): Promise<boolean> {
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
      // Restart asks for a session's test run again, which needs a test.
      const options = { testRun: isTest ? testRun : undefined, suppressSaveBeforeStart: true };
      if (!(await vscode.debug.startDebugging(vscode.workspace.getWorkspaceFolder(uri), configuration, options))) return false;
      await ended;
      // Its last events come through the server, ahead of the news that it has gone.
      await new Promise<void>((resolve) => {
        const check = () => this.server.device.debugger ?? resolve();
        listeners.push(this.server.onDevice(check));
        check();
      });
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
}
