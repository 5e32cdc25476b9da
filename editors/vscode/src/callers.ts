import * as vscode from "vscode";
import { type LanguageClient, ReferencesRequest, type TextDocumentPositionParams } from "vscode-languageclient/node";

/** Lists the steps that run a flow in the peek view, or goes to the only one. */
export function peekCallers(client: LanguageClient, uri: string): Promise<void> {
  // The references at a flow's start are those of the file.
  return peek(client, { textDocument: { uri }, position: { line: 0, character: 0 } }, "No step runs this flow.");
}

/** Does the same for the selectors that use an id in the app's source. */
export function peekUses(client: LanguageClient, id: TextDocumentPositionParams): Promise<void> {
  return peek(client, id, "No flow uses this id.");
}

async function peek(client: LanguageClient, at: TextDocumentPositionParams, none: string): Promise<void> {
  const found = await client.sendRequest(ReferencesRequest.type, { ...at, context: { includeDeclaration: false } });
  const convert = client.protocol2CodeConverter;
  const places = await convert.asReferences(found ?? []);
  await vscode.commands.executeCommand("editor.action.goToLocations", convert.asUri(at.textDocument.uri), convert.asPosition(at.position), places, "peek", none);
}
