import * as vscode from "vscode";
import type { Middleware } from "vscode-languageclient/node";

/**
 * Where no provider has an item, VS Code suggests the words of open files, and Enter turns `Sign in` into `Sign inputText`.
 * An item that never matches keeps those out of flows, and leaves them to other YAML, for which the server has no list at all.
 */
export const withoutWordSuggestions: Middleware["provideCompletionItem"] = async (document, position, context, token, next) => {
  const list = await next(document, position, context, token);
  if (!list || Array.isArray(list) || list.items.length > 0) return list;
  const line = document.lineAt(position);
  if (position.character <= line.firstNonWhitespaceCharacterIndex) return list;
  const unseen = new vscode.CompletionItem("\0");
  unseen.range = new vscode.Range(line.range.start, position);
  return new vscode.CompletionList([unseen], list.isIncomplete);
};
