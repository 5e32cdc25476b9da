import assert from "node:assert/strict";
import { scene, server, vs, write } from "../sitting";
import { eventually } from "../workbench";

scene("once the workspace is trusted, VS Code starts the MCP server and finds its tools", async () => {
  const choose = async (action: string) => {
    await vs.command("MCP: List Servers");
    for (const row of ["Maestro", action]) await vs.page.locator(".quick-input-list .monaco-list-row", { hasText: row }).click();
  };
  const started = () => server.runners().map(({ command }) => command.replace(/^\S*\//, ""));
  write({ ".vscode/settings.json": JSON.stringify({ "chat.disableAIFeatures": false }) });
  await choose("Start Server");
  await eventually(() => assert.deepEqual(started(), ["maestro-run mcp --headless"]));
  await choose("Show Output");
  await vs.page.locator(".panel .view-line", { hasText: "Discovered 6 tools" }).waitFor();
  await choose("Stop Server");
  await eventually(() => assert.deepEqual(started(), []));
  write({ ".vscode/settings.json": "{}" });
  await vs.command("View: Toggle Panel Visibility");
});
