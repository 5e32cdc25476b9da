// The one VS Code, on a copy of the example shop, that all scenes share.
import assert from "node:assert/strict";
import * as fs from "node:fs";
import * as os from "node:os";
import * as path from "node:path";
import { after, before, test } from "node:test";
import { CodeServer, processes } from "./codeserver";
import { eventually, Workbench } from "./workbench";

const screenshots = ".cache/vscode-screenshots";
export const header = "url: ${MAESTRO_SERVE_URL}\n";
export const signIn = "- runFlow: ../subflows/enter-as-ada.yaml\n";

export const home = fs.mkdtempSync(path.join(os.tmpdir(), "vs-"));
export const shop = path.join(home, "tea shop");
export let server: CodeServer;
export let vs: Workbench;

function required(name: string): string {
  return path.resolve(process.env[name] ?? assert.fail(`${name} is not set; run \`make test-vscode\``));
}

export function write(texts: Record<string, string>): void {
  for (const [name, text] of Object.entries(texts)) {
    fs.mkdirSync(path.dirname(path.join(shop, name)), { recursive: true });
    fs.writeFileSync(path.join(shop, name), text);
  }
}

fs.cpSync("examples/shop", shop, { recursive: true });

before(async () => {
  server = await CodeServer.start(required("CODE_SERVER"), required("VSIX"), home);
  vs = await Workbench.launch(required("CHROMIUM"));
});

after(async () => {
  // Either is unset if `before` failed.
  await (vs as Workbench | undefined)?.close();
  await (server as CodeServer | undefined)?.stop();
  fs.rmSync(home, { recursive: true, force: true, maxRetries: 10 });
});

export async function photograph(name: string, height = 620): Promise<void> {
  await vs.page.screenshot({ path: path.join(screenshots, `${name}.png`), clip: { x: 0, y: 0, width: 1100, height } });
}

let broken = false;

/** A test that leaves a screenshot if it fails. Those after it would only wait in vain. */
export function scene(name: string, play: () => Promise<void>): void {
  void test(name, async (t) => {
    if (broken) {
      t.skip("an earlier test failed");
      return;
    }
    try {
      await play();
    } catch (error) {
      broken = true;
      await photograph("failed-test");
      await vs.command("Notifications: Show Notifications");
      await photograph("failed-test-notifications");
      throw error;
    }
  });
}

export const squiggled = () => vs.linesWith(vs.editor.locator(".squiggly-error"));
export const runners = () => server.runners().map((runner) => runner.pid);
export const stoppedAt = () => vs.linesWith(vs.editor.locator(".debug-top-stack-frame-line"));
export const testRow = (name: string, state: string) => vs.page.locator(".test-explorer .monaco-list-row", { hasText: name }).locator(`.codicon-testing-${state}-icon`);
export const expectLines = (find: () => Promise<string[]>, lines: string[]) => eventually(async () => assert.deepEqual(await find(), lines));

/** Auto save writes the file. */
export const expectSaved = (name: string, text: string) => eventually(() => assert.equal(fs.readFileSync(path.join(shop, name), "utf8"), text));

export async function expectGone(pids: number[]): Promise<void> {
  assert.ok(pids.length > 1, "a runner and its browser were there");
  await eventually(() => assert.deepEqual(processes().filter((p) => pids.includes(p.pid)), []));
}
