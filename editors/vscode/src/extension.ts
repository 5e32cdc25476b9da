import * as vscode from "vscode";
import type { TextDocumentPositionParams } from "vscode-languageclient/node";
import { peekCallers, peekUses } from "./callers";
import { Marks } from "./marks";
import { registerMcpServer } from "./mcp";
import { openArtifact } from "./open";
import type { RunArguments, StepArguments } from "./protocol";
import { Runs } from "./runs";
import { ScreenPanel } from "./screen";
import { Server } from "./server";
import { Status } from "./status";

let server: Server | undefined;

export async function activate(context: vscode.ExtensionContext): Promise<void> {
  const language = (server = new Server(context));
  const marks = new Marks(context, language);
  const runs = new Runs(context, language);
  const status = new Status(context, language, runs.flows);
  const screen = new ScreenPanel(context, language, runs.flows);

  language.intercept("maestro.run", (args: RunArguments) => runs.run(args));
  language.intercept("maestro.runStep", (args: StepArguments) => runs.step(args));
  language.intercept("maestro.showCallers", ({ uri }: { uri: string }) => peekCallers(language.client, uri));
  language.intercept("maestro.showUses", (id: TextDocumentPositionParams) => peekUses(language.client, id));
  language.intercept("maestro.open", ({ uri }: { uri: string }) => openArtifact(uri));

  const commands = {
    runFlow: () => runs.run({ uris: [cursor().uri] }),
    runFromCursor: () => runs.run({ uris: [cursor().uri], line: cursor().line }),
    runStepAtCursor: () => runs.step(cursor()),
    debugFlow: (args?: RunArguments) => runs.debug(args?.uris ?? [cursor().uri]),
    chooseTarget: () => status.choose(),
    showScreen: () => screen.show(),
    openReport: () => (runs.report ? openArtifact(runs.report) : vscode.window.showInformationMessage("No run has written a report yet.")),
    clearMarks: () => marks.clear(),
    forgetPasswords: () => language.passwords.forget().then(() => language.sendSettings()),
    restartServer: () => language.restart(),
  };
  for (const [name, handler] of Object.entries(commands)) {
    context.subscriptions.push(vscode.commands.registerCommand(`maestro.${name}`, handler));
  }
  registerMcpServer(context, language);
  await language.restart();
  // A keychain can be slow, or locked, and must not hold up the server.
  void language.passwords.load().then(() => language.sendSettings());
}

export async function deactivate(): Promise<void> {
  if (server?.client.isRunning()) await server.client.stop();
}

function cursor(): StepArguments {
  const editor = vscode.window.activeTextEditor;
  if (!editor) throw new Error("Open a flow first.");
  return { uri: editor.document.uri.toString(), line: editor.selection.active.line };
}
