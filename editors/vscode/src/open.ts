import * as vscode from "vscode";

/** Opens a run's screenshot or HTML report beside the flow. Both work when the workspace is on another machine. */
export async function openArtifact(target: string): Promise<void> {
  const uri = vscode.Uri.parse(target);
  if (!uri.path.endsWith(".html")) {
    await vscode.commands.executeCommand("vscode.open", uri, vscode.ViewColumn.Beside);
    return;
  }
  const html = new TextDecoder().decode(await vscode.workspace.fs.readFile(uri));
  const options = { enableScripts: true, enableFindWidget: true, localResourceRoots: [] };
  vscode.window.createWebviewPanel("maestro.report", "Maestro Report", vscode.ViewColumn.Beside, options).webview.html = html;
}
