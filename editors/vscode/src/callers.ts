import * as vscode from "vscode";
import { type LanguageClient, ReferencesRequest } from "vscode-languageclient/node";

/** Lists the steps that run a flow in the peek view, or goes to the only one. */
export async function peekCallers(client: LanguageClient, uri: string): Promise<void> {
  // The references at a flow's start are those of the file.
  const position = { line: 0, character: 0 };
  const found = await client.sendRequest(ReferencesRequest.type, { textDocument: { uri }, position, context: { includeDeclaration: false } });
  const callers = await client.protocol2CodeConverter.asReferences(found ?? []);
  await vscode.commands.executeCommand("editor.action.goToLocations", vscode.Uri.parse(uri), new vscode.Position(0, 0), callers, "peek", "No step runs this flow.");
}
