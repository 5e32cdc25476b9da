import * as vscode from "vscode";
import { program } from "./programs";

interface Definition {
  cwd?: vscode.Uri;
}

/** What VS Code 1.101 added. The extension also runs on older ones, whose types it is built with. */
interface McpApi {
  McpStdioServerDefinition?: new (label: string, command: string, args: string[]) => Definition;
  lm: { registerMcpServerDefinitionProvider(id: string, provider: { provideMcpServerDefinitions(): Definition[] }): vscode.Disposable };
}

/** Offers `maestro-run mcp` to the editor's agents, once for each folder of a trusted workspace. */
export function registerMcpServer(context: vscode.ExtensionContext): void {
  const { McpStdioServerDefinition: Server, lm } = vscode as unknown as McpApi;
  if (!Server) return;
  const provideMcpServerDefinitions = () => {
    const folders = vscode.workspace.isTrusted ? (vscode.workspace.workspaceFolders ?? []) : [];
    return folders.map((folder) => {
      const server = new Server(folders.length > 1 ? `Maestro (${folder.name})` : "Maestro", program(context, "maestro-run"), ["mcp"]);
      server.cwd = folder.uri;
      return server;
    });
  };
  context.subscriptions.push(lm.registerMcpServerDefinitionProvider("maestro", { provideMcpServerDefinitions }));
}
