import * as path from "node:path";
import * as vscode from "vscode";

const settings = { "maestro-ls": "serverPath", "maestro-run": "runnerPath" };

/** The program that a setting names, or else the bundled one. VS Code hides an untrusted workspace's setting. */
export function program(context: vscode.ExtensionContext, name: keyof typeof settings): string {
  const chosen = vscode.workspace.getConfiguration("maestro").get<string>(settings[name]);
  if (!chosen) {
    return context.asAbsolutePath(path.join("bin", process.platform === "win32" ? `${name}.exe` : name));
  }
  const onPath = path.basename(chosen) === chosen;
  const folder = vscode.workspace.isTrusted ? vscode.workspace.workspaceFolders?.[0] : undefined;
  return onPath || !folder ? chosen : path.resolve(folder.uri.fsPath, chosen);
}
