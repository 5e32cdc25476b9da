import * as vscode from "vscode";
import type { Server } from "./server";

interface Definition {
  cwd?: vscode.Uri;
}

interface Provider {
  provideMcpServerDefinitions(): Definition[];
  onDidChangeMcpServerDefinitions: vscode.Event<void>;
}

/** What VS Code 1.101 added. The extension also runs on older ones, whose types it is built with. */
interface McpApi {
  McpStdioServerDefinition?: new (label: string, command: string, args: string[]) => Definition;
  lm: { registerMcpServerDefinitionProvider(id: string, provider: Provider): vscode.Disposable };
}

/** Offers `maestro-run mcp` to the editor's agents, once for each folder of a trusted workspace. */
export function registerMcpServer(context: vscode.ExtensionContext, language: Server): void {
  const { McpStdioServerDefinition: Stdio, lm } = vscode as unknown as McpApi;
  if (!Stdio) return;
  const provideMcpServerDefinitions = () => {
    const folders = vscode.workspace.isTrusted ? (vscode.workspace.workspaceFolders ?? []) : [];
    const { runnerPath, headless, profile } = language.settings();
    const args = ["mcp", ...(headless ? ["--headless"] : []), ...(profile ? [`--profile=${profile}`] : [])];
    return folders.map((folder) => {
      const server = new Stdio(folders.length > 1 ? `Maestro (${folder.name})` : "Maestro", runnerPath, args);
      server.cwd = folder.uri;
      return server;
    });
  };
  // VS Code keeps the first answer until it is told of a change.
  const changes = new vscode.EventEmitter<void>();
  const changed = () => changes.fire();
  context.subscriptions.push(
    vscode.workspace.onDidGrantWorkspaceTrust(changed),
    vscode.workspace.onDidChangeWorkspaceFolders(changed),
    language.onSettingsChanged(changed),
    lm.registerMcpServerDefinitionProvider("maestro", { provideMcpServerDefinitions, onDidChangeMcpServerDefinitions: changes.event }),
  );
}
