// Drives the packaged extension in real VS Code, on a copy of the example shop.
// The tests are one sitting, and run in order.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import * as fs from "node:fs";
import * as os from "node:os";
import * as path from "node:path";
import { after, before, test } from "node:test";
import { CodeServer, processes } from "./codeserver";
import { eventually, Workbench } from "./workbench";

const screenshots = ".cache/vscode-screenshots";
const header = "url: ${MAESTRO_SERVE_URL}\n";
const signIn = "- runFlow: ../subflows/enter-as-ada.yaml\n";
const files = {
  "flows/typo.yaml": `${header}name: The form opens\n---\n- runFlow: ../subflows/open-shop.yaml\n- tapon: Sign in\n`,
  "flows/empty-basket.yaml": `${header}name: The basket starts empty\n---\n${signIn}- runFlow: ../subflows/see-basket.yaml\n`,
  "subflows/see-basket.yaml": `${header}---\n- tapOn: Basket\n- assertVisible: Your order\n- scrollUntilVisible:\n    element: Your basket is emtpy.\n    timeout: 300\n- back\n`,
  "flows/endless.yaml": `${header}name: Wait for a delivery\n---\n- launchApp\n- extendedWaitUntil: { visible: Never, timeout: 600000 }\n`,
  "flows/new-order.yaml": `${header}name: Order a Ceylon\n---\n${signIn}- assertVisible: Loose-leaf tea\n`,
  "flows/by-hand.yaml": `${header}name: Done by hand\n---\n- launchApp\n- assertVisible: Welcome back\n- extendedWaitUntil: { visible: Never, timeout: 100 }\n- assertVisible: Sign in\n`,
  "flows/recorded.yaml": `${header}name: Recorded\n---\n- launchApp\n`,
  "new/first.yaml": "",
  "other/services.yaml": "services:\n  storefront: {}\n",
  ".vscode/settings.json": JSON.stringify({ "maestro.serverPath": "./absent/maestro-ls" }),
};

const home = fs.mkdtempSync(path.join(os.tmpdir(), "vs-"));
const shop = path.join(home, "tea shop");
let server: CodeServer;
let vs: Workbench;

function required(name: string): string {
  return path.resolve(process.env[name] ?? assert.fail(`${name} is not set; run \`make test-vscode\``));
}

function write(texts: Record<string, string>): void {
  for (const [name, text] of Object.entries(texts)) {
    fs.mkdirSync(path.dirname(path.join(shop, name)), { recursive: true });
    fs.writeFileSync(path.join(shop, name), text);
  }
}

before(async () => {
  fs.cpSync("examples/shop", shop, { recursive: true });
  write(files);
  server = await CodeServer.start(required("CODE_SERVER"), required("VSIX"), home);
  vs = await Workbench.launch(required("CHROMIUM"));
});

after(async () => {
  // Either is unset if `before` failed.
  await (vs as Workbench | undefined)?.close();
  await (server as CodeServer | undefined)?.stop();
  fs.rmSync(home, { recursive: true, force: true, maxRetries: 10 });
});

async function photograph(name: string, height = 620): Promise<void> {
  await vs.page.screenshot({ path: path.join(screenshots, `${name}.png`), clip: { x: 0, y: 0, width: 1100, height } });
}

let broken = false;

/** A test that leaves a screenshot if it fails. Those after it would only wait in vain. */
function scene(name: string, play: () => Promise<void>): void {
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

const squiggled = () => vs.linesWith(vs.editor.locator(".squiggly-error"));
const runners = () => server.runners().map((runner) => runner.pid);
const stoppedAt = () => vs.linesWith(vs.editor.locator(".debug-top-stack-frame-line"));
const testRow = (name: string, state: string) => vs.page.locator(".test-explorer .monaco-list-row", { hasText: name }).locator(`.codicon-testing-${state}-icon`);
const expectLines = (find: () => Promise<string[]>, lines: string[]) => eventually(async () => assert.deepEqual(await find(), lines));

/** Auto save writes the file. */
const expectSaved = (name: string, text: string) => eventually(() => assert.equal(fs.readFileSync(path.join(shop, name), "utf8"), text));

async function expectGone(pids: number[]): Promise<void> {
  assert.ok(pids.length > 1, "a runner and its browser were there");
  await eventually(() => assert.deepEqual(processes().filter((p) => pids.includes(p.pid)), []));
}

scene("an untrusted workspace is checked by the bundled server, and runs nothing", async () => {
  await vs.visit(server.address, shop, "flows/typo.yaml");
  await expectLines(squiggled, ["- tapon: Sign in"]);
  await vs.open("subflows/open-shop.yaml");
  await vs.lens("callers").waitFor();
  assert.equal(await vs.lens("Run flow").count(), 0);
});

scene("a wrong path to the server is reported, and fixing it is enough", async () => {
  await vs.command("Manage Workspace Trust");
  await vs.page.getByRole("button", { name: /^Trust\b(?! Parent)/ }).first().click();
  await vs.page.locator(".notification-toast", { hasText: "couldn't create connection" }).waitFor();
  await vs.command("Notifications: Clear All Notifications");
  await vs.open(".vscode/settings.json");
  await vs.page.keyboard.press("Control+A");
  await vs.page.keyboard.insertText("{}");
  await vs.save();
  await vs.open("flows/typo.yaml");
  await vs.lens("Run flow").waitFor();
  await vs.command("View: Close All Editors");
});

scene("a squiggle has a quick fix, and commands complete", async () => {
  await vs.open("flows/typo.yaml");
  await expectLines(squiggled, ["- tapon: Sign in"]);
  await vs.goTo("- tapon");
  await vs.quickFix("tapOn");
  await vs.line(/tapOn/).waitFor();
  await expectLines(squiggled, []);
  await vs.page.keyboard.press("Control+End");
  await vs.complete("- hideKey", "hideKeyboard");
  await vs.line("- hideKeyboard").waitFor();
  await vs.save();
  await vs.command("View: Close All Editors");
});

scene("a nested flow is typed key by key, with no indenting by hand", async () => {
  const meant = `url: \${MAESTRO_SERVE_URL}
env:
  USER: ada
---
- launchApp
- inputText: Ada
- runFlow:
    when:
      visible: Welcome
    commands:
      - tapOn: Sign in
      - tapOn:
          text: Add
          childOf:
            id: teas
      - scroll

- runFlow:
    env:
      USER: \${USER}
    file: ../subflows/open-shop.yaml
- swipe:
    direction: UP
- back`;
  await vs.open("new/first.yaml");
  await vs.suggest("appId");
  await vs.page.keyboard.press("Escape");
  await vs.typeUnindented(meant);
  await expectSaved("new/first.yaml", meant);

  await vs.page.keyboard.press("Enter");
  await vs.complete("- runF", "runFlow");
  await vs.page.keyboard.press("Escape");
  await vs.page.keyboard.press("Control+Z");
  await vs.suggest("runFlow with when and commands");
  await photograph("typing");
  await vs.page.locator(".suggest-widget.visible .monaco-list-row", { hasText: "runFlow with when and commands" }).click();
  await expectSaved("new/first.yaml", `${meant}\n- runFlow:\n    when:\n      visible: \n    commands:\n      - `);
  await vs.command("View: Close All Editors");
  fs.rmSync(path.join(shop, "new"), { recursive: true });
});

scene("other YAML keeps its word suggestions", async () => {
  await vs.open("other/services.yaml");
  await vs.page.keyboard.press("Control+End");
  await vs.page.keyboard.type("name: storef");
  await vs.suggest("storefront");
  await vs.page.keyboard.press("Tab");
  await vs.save();
  await vs.command("View: Close All Editors");
});

scene("a subflow's callers open in the peek view", async () => {
  await vs.open("subflows/open-shop.yaml");
  await vs.lens("callers").click();
  await vs.page.locator(".peekview-widget .monaco-list-row", { hasText: "typo.yaml" }).waitFor();
  await photograph("callers");
  await vs.command("View: Close All Editors");
});

scene("an id leads to the app and back, and renaming it marks its flows", async () => {
  await vs.open("flows/checkout.yaml");
  await vs.goTo("id: total");
  await vs.page.keyboard.press("F12");
  await vs.showing("app/index.html");
  await vs.lens("2 flows use “total”").waitFor();
  await vs.lens("Run 2 flows").waitFor();
  await vs.page.keyboard.type("grand-");
  await vs.lens("2 flows still use “total”").click();
  await vs.page.locator(".peekview-widget", { hasText: "basket.yaml" }).waitFor();
  await vs.page.keyboard.press("Escape");
  await vs.open("flows/checkout.yaml");
  await vs.openQuickFixes("grand-total");
  await vs.page.keyboard.press("Escape");
  await vs.open("app/index.html");
  await vs.page.keyboard.press("Control+Z");
  await vs.lens("2 flows use “total”").waitFor();
  await vs.save();
  await vs.command("View: Close All Editors");
});

scene("the lens runs the shop, and its steps turn green", async () => {
  await vs.command("Testing: Focus on Test Explorer View");
  await vs.open("flows/checkout.yaml");
  await vs.lens("Run flow").click();
  await testRow("Buy two teas", "passed").waitFor();
  await eventually(async () => {
    const passed = await vs.marked("passed");
    assert.deepEqual([passed.length, passed.at(-1)], [11, "- assertVisible: You paid ${output.total}."]);
  });
  await vs.status.locator(".codicon-flame").waitFor();
  await photograph("run", 520);
});

scene("a failure in a subflow shows on its line, with its screenshot and report", async () => {
  await vs.open("flows/empty-basket.yaml");
  await vs.lens("Run flow").click();
  await testRow("The basket starts empty", "failed").waitFor();
  await vs.showing("subflows/see-basket.yaml");
  await expectLines(squiggled, ["- scrollUntilVisible:"]);
  await expectLines(() => vs.marked("failed"), ["- scrollUntilVisible:"]);
  await expectLines(() => vs.marked("passed"), ["- tapOn: Basket", "- assertVisible: Your order"]);
  await vs.lens("Open report").waitFor();
  await vs.openQuickFixes("Your basket is empty.");
  await photograph("failure", 330);
  await vs.page.keyboard.press("Escape");

  await vs.lens("Open report").click();
  await vs.webview.getByText("The basket starts empty").first().waitFor();
  await vs.lens("Open screenshot").click();
  await vs.page.locator(".tab.active", { hasText: ".png" }).waitFor();
  await vs.command("View: Close All Editor Groups");
});

scene("the debugger takes the warm device, stops on a failure, and goes on once the near miss is taken", async () => {
  const warm = runners();
  await vs.open("flows/empty-basket.yaml");
  await vs.lens("Debug flow").click();
  await vs.showing("subflows/see-basket.yaml");
  await expectLines(stoppedAt, ["- scrollUntilVisible:"]);
  await expectGone(warm);
  await vs.page.locator(".exception-widget", { hasText: "nothing on the screen matches" }).waitFor();
  await expectLines(squiggled, ["- scrollUntilVisible:"]);
  await vs.goTo("scrollUntilVisible");
  await vs.quickFix("Your basket is empty.");
  await vs.line("Your basket is empty.").waitFor();
  await vs.page.keyboard.press("F5");
  await testRow("The basket starts empty", "passed").waitFor();
  await vs.status.locator(".codicon-device-mobile").waitFor();
  await vs.command("View: Close All Editor Groups");
});

scene("a continuous run takes up a flow when its subflow is saved", async () => {
  const row = vs.page.locator(".test-explorer .monaco-list-row", { hasText: "The form opens" });
  await row.hover();
  await row.getByRole("button", { name: /Turn on Continuous Run/ }).click();
  await vs.open("subflows/open-shop.yaml");
  await vs.page.keyboard.press("Control+End");
  await vs.page.keyboard.insertText("# saved");
  await vs.save();
  await testRow("The form opens", "passed").waitFor();
  await expectLines(() => vs.marked("passed"), ["- launchApp:", "- assertVisible: Welcome back"]);
  await vs.command("Test: Stop Continuous Run");
});

scene("the status bar chooses the device", async () => {
  await vs.status.click();
  const browser = vs.page.locator(".quick-input-list .monaco-list-row", { hasText: "web ·" });
  const name = (await browser.locator(".label-name").innerText()).trim();
  await browser.click();
  await vs.status.click();
  await vs.page.locator(".quick-input-list .monaco-list-row", { hasText: "Release the device" }).click();
  await vs.status.filter({ hasText: name }).locator(".codicon-device-mobile").waitFor();
  assert.deepEqual(runners(), []);
});

scene("a cancelled run leaves no process", async () => {
  await vs.open("flows/endless.yaml");
  await vs.lens("Run flow").click();
  await expectLines(() => vs.marked("running"), ["- extendedWaitUntil: { visible: Never, timeout: 600000 }"]);
  const started = runners();
  await vs.page.getByRole("button", { name: "Cancel Test Run" }).first().click();
  await expectGone(started);
  await expectLines(() => vs.marked("running"), []);
  await expectLines(() => vs.marked("failed"), []);
  await expectLines(squiggled, []);
  await vs.command("View: Close All Editors");
});

scene("after a run, a click sets a breakpoint; the debugger restarts, and goes on past a failure", async () => {
  const [marked, failing] = ["- assertVisible: Welcome back", "- extendedWaitUntil: { visible: Never, timeout: 100 }"];
  await vs.open("flows/by-hand.yaml");
  await vs.lens("Run flow").click();
  await testRow("Done by hand", "failed").waitFor();
  await vs.page.keyboard.press("Escape");
  await vs.clickGutter(marked);
  await vs.lens("Debug flow").click();
  await expectLines(stoppedAt, [marked]);
  await vs.page.keyboard.press("F5");
  await expectLines(stoppedAt, [failing]);
  await vs.page.keyboard.press("Control+Shift+F5");
  await expectLines(stoppedAt, [marked]);
  await vs.page.keyboard.press("F5");
  await expectLines(stoppedAt, [failing]);

  await vs.lens("Run flow").click();
  await vs.page.locator(".notification-toast", { hasText: "The debugger holds the device" }).waitFor();
  await expectLines(() => vs.marked("passed"), ["- launchApp", marked]);
  await photograph("skip");
  await vs.lens("Skip and continue").click();
  await expectLines(() => vs.marked("passed"), ["- launchApp", marked, "- assertVisible: Sign in"]);
  await testRow("Done by hand", "skipped").waitFor();
  await vs.command("Remove All Breakpoints");
  await vs.command("Notifications: Clear All Notifications");

  await vs.goTo("- assertVisible: Sign in");
  await vs.command("Maestro: Run from Here");
  await vs.status.locator(".codicon-flame").waitFor();
  await expectLines(() => vs.marked("passed"), ["- assertVisible: Sign in"]);
  assert.equal(await testRow("Done by hand", "passed").count(), 0);
  await vs.command("View: Close All Editors");
});

scene("at a breakpoint, the picker and live completion write a flow", async () => {
  await vs.open("flows/new-order.yaml");
  await vs.goTo("- assertVisible");
  await vs.page.keyboard.press("F9");
  await vs.page.keyboard.press("F5");
  await expectLines(stoppedAt, ["- assertVisible: Loose-leaf tea"]);
  await vs.page.keyboard.press("Control+B");
  await vs.command("Maestro: Show the Screen");

  await vs.webview.locator("#caption", { hasText: "1 element on the screen matches: “Loose-leaf tea”" }).waitFor();
  await vs.webview.locator(".chosen").waitFor();

  await pick("{ text: Add, index: 3 }", "Add", "id: Add Ceylon");
  await pick("Bask.t", "Basket", "- tapOn: Basket");
  await vs.goTo("- tapOn: Basket");
  await vs.page.keyboard.press("Enter");
  await vs.page.keyboard.insertText("- tapOn: Express");
  await vs.suggest("Express delivery");
  await vs.page.keyboard.press("Tab");
  await vs.webview.locator("#caption", { hasText: "matches: “Express delivery”" }).waitFor();
  await vs.page.keyboard.press("Enter");
  await vs.page.keyboard.insertText("- assertVisible: ");
  await vs.suggest("Your order");
  await vs.complete("Tot", "Total");
  await vs.save();
  await vs.page.keyboard.press("Control+ArrowLeft");
  await vs.webview.locator("#caption", { hasText: "matches: “Total”" }).waitFor();
  await vs.suggest("Your order");
  await photograph("live", 500);
  assert.equal(
    fs.readFileSync(path.join(shop, "flows/new-order.yaml"), "utf8").trimEnd(),
    `${files["flows/new-order.yaml"]}- tapOn:\n    id: Add Ceylon\n- tapOn: Basket\n- tapOn: Express delivery\n- assertVisible: Total`,
  );

  const started = runners();
  await vs.page.keyboard.press("Shift+F5");
  await expectGone(started);
});

scene("the panel records keys, a drop-down, the wheel and a drag, and keeps a password out of the flow", async () => {
  await vs.command("View: Close All Editor Groups");
  await vs.open("flows/recorded.yaml");
  await vs.command("Maestro: Show the Screen");
  await vs.webview.locator("#start").click();
  await expectLines(() => vs.marked("passed"), ["- launchApp"]);
  await pick("{ id: email }", "", "id: email");
  await vs.page.keyboard.type("ada@example.comm");
  await vs.page.keyboard.press("Backspace");
  await vs.page.keyboard.press("Tab");
  await vs.page.keyboard.type("oolong-42\n");
  const steps = ["tapOn:\n    id: email", "inputText: ada@example.comm", "eraseText: 1", "pressKey: Tab", "inputText: ${MAESTRO_PASSWORD}", "pressKey: Enter"];
  await expectSaved("flows/recorded.yaml", `${files["flows/recorded.yaml"]}- ${steps.join("\n- ")}\n`);
  await eventually(async () => assert.equal((await vs.marked("passed")).at(-1), "- pressKey: Enter"));

  await pick("{ id: kind }", "", "id: kind");
  await vs.webview.locator("#options button").first().waitFor();
  await photograph("recorder");
  await vs.webview.locator("#options button", { hasText: "All kinds" }).click();
  await eventually(async () => assert.equal((await vs.marked("passed")).at(-1), "- tapOn: All kinds"));
  await vs.webview.locator('[data-state="shown"] #picture').hover();
  await vs.page.mouse.wheel(0, 5000);
  await pick("Winter Spice", "Winter Spice", "element: Winter Spice");
  await vs.webview.locator('[data-state="shown"] #picture').hover({ position: { x: 300, y: 300 } });
  await vs.page.mouse.down();
  await vs.webview.locator("#picture").hover({ position: { x: 200, y: 300 } });
  await vs.page.mouse.up();
  await eventually(async () => assert.equal((await vs.marked("passed")).at(-1), "- swipe:"));

  await vs.goTo("end:");
  await vs.page.keyboard.press("Control+End");
  await vs.page.keyboard.insertText("- assertVisible: Steep for .*");
  await vs.lens("Run flow").click();
  await eventually(async () => assert.equal((await vs.marked("passed")).at(-1), "- assertVisible: Steep for .*"));
  await vs.command("View: Close All Editor Groups");
});

scene("a folder's verdicts in the Explorer are those of the command line", async () => {
  const sees = (text: string) => `- runFlow: { file: parts/see.yaml, env: { TEXT: ${text} } }\n`;
  write({
    "suite/config.yaml": "excludeTags: [draft]\nexecutionOrder: { flowsOrder: [z-enter, b-stay] }\n",
    "suite/z-enter.yaml": `${header}tags: [smoke]\n---\n- launchApp\n${sees("Welcome back")}${signIn}`,
    "suite/b-stay.yaml": `${header}---\n${sees("Loose-leaf tea")}`,
    "suite/a-fail.yaml": `${header}---\n${sees("Welcome back")}`,
    "suite/c-draft.yaml": `${header}tags: [draft]\n---\n- tapon: A\n`,
    "suite/parts/see.yaml": `${header}---\n- extendedWaitUntil: { visible: "\${TEXT}", timeout: 2000 }\n`,
    "bare/config.yaml": "flows: [no-browser.yaml]\n",
    "bare/maestro-run.toml": 'browser = "absent-browser"\n',
    "bare/no-browser.yaml": "url: about:blank\n---\n- launchApp\n",
  });
  const flags = ["test", "--headless", "--events", "-", "--test-output-dir", path.join(home, "out"), "suite"];
  const env = { ...process.env, MAESTRO_RUN_CACHE: path.join(home, "cache") };
  const log = spawnSync(path.resolve("editors/vscode/bin/maestro-run"), flags, { cwd: shop, env, encoding: "utf8" }).stdout;
  const events = log.trim().split("\n").map((line) => JSON.parse(line) as { event: string; name: string; status: string });
  const names = events.filter(({ event }) => event === "flowStart").map(({ name }) => name);
  const verdicts = events.filter(({ event }) => event === "flowEnd").map(({ status }) => status);
  assert.deepEqual(verdicts, ["passed", "passed", "failed"]);

  await vs.command("Testing: Focus on Test Explorer View");
  const row = (name: string) => vs.page.locator(".test-explorer .monaco-list-row", { hasText: name });
  const run = async (folder: string) => {
    await row(folder).click();
    await row(folder).getByRole("button", { name: /^Run Test/ }).click();
  };
  await run("suite");
  for (const [i, name] of names.entries()) await testRow(name, verdicts[i] ?? "").waitFor();
  await testRow("c-draft", "skipped").waitFor();
  assert.match((await row("z-enter").getAttribute("aria-label")) ?? "", /^z-enter/);

  // A flow that passes the shared step does not excuse the one that failed there, but fixing that one does.
  const shared = ['- extendedWaitUntil: { visible: "${TEXT}", timeout: 2000 }'];
  await vs.open("suite/z-enter.yaml");
  await vs.goTo("- launchApp");
  await vs.page.keyboard.insertText("\n- assertVisible: Sign in");
  await vs.lens("Run flow").click();
  await eventually(async () => assert.equal((await vs.marked("passed")).length, 4));
  await vs.open("suite/parts/see.yaml");
  await vs.lens("Rerun a-fail").waitFor();
  await expectLines(() => vs.marked("failed"), shared);
  await vs.open("suite/a-fail.yaml");
  await vs.goTo("- runFlow");
  await vs.page.keyboard.press("Control+Slash");
  await vs.open("suite/parts/see.yaml");
  await expectLines(squiggled, []);
  await expectLines(() => vs.marked("passed"), shared);

  await run("bare");
  await testRow("no-browser", "error").waitFor();
  await vs.page.locator(".notification-toast", { hasText: "absent-browser" }).waitFor();
  await photograph("explorer");
});

scene("a run takes the editor's text and saves no file", async () => {
  const saved = `${header}name: Left unsaved\n---\n- launchApp\n`;
  write({ "flows/unsaved.yaml": saved });
  await vs.command("File: Toggle Auto Save");
  await vs.open("flows/unsaved.yaml");
  await vs.goTo("- launchApp");
  await vs.page.keyboard.insertText("\n- assertVisible: Sign in");
  await vs.lens("Run flow").click();
  await expectLines(() => vs.marked("passed"), ["- launchApp", "- assertVisible: Sign in"]);
  assert.equal(fs.readFileSync(path.join(shop, "flows/unsaved.yaml"), "utf8"), saved);
  await vs.save();
  await vs.command("File: Toggle Auto Save");
});

scene("a suite that was written for Maestro is adopted with one click, and a rule's link opens its entry", async () => {
  const project = path.join(home, "adopted");
  fs.mkdirSync(path.join(project, ".maestro/flows"), { recursive: true });
  fs.writeFileSync(path.join(project, ".maestro/flows/sum.yaml"), "appId: shop\n---\n- inputText: ${1 + 1}\n- runFlow: absent.yaml\n");
  await vs.visit(server.address, project, ".maestro/flows/sum.yaml");
  await vs.page.locator(".notification-toast .monaco-button", { hasText: "Allow JavaScript" }).click();
  await expectLines(squiggled, ["- runFlow: absent.yaml"]);
  assert.equal(fs.readFileSync(path.join(project, ".maestro/maestro-run.toml"), "utf8"), 'expressions = "javascript"\n');

  await vs.page.locator('[id="status.problems"]').click();
  await vs.page.locator(".markers-panel a", { hasText: "missing-file" }).click();
  await vs.webview.locator("h2", { hasText: "missing-file" }).waitFor();
});

/** Clicks an element in the panel, and waits for its step to be written and run. To learn where it is, it types a selector and takes that back. */
async function pick(selector: string, text: string, written: string): Promise<void> {
  const passed = () => vs.editor.locator(".view-line span").evaluateAll((spans) => spans.filter((span) => getComputedStyle(span, "::after").content.includes("✓")).length);
  const before = await passed();
  await vs.goTo("---");
  await vs.page.keyboard.press("Control+End");
  await vs.page.keyboard.insertText(`- tapOn: ${selector}`);
  await vs.webview.locator('[data-state="shown"] #caption', { hasText: `1 element on the screen matches: ${text && `“${text}”`}` }).waitFor();
  const box = await vs.webview.locator(".chosen").evaluate((outline) => outline.getBoundingClientRect().toJSON() as DOMRect);
  await vs.page.keyboard.press("End");
  await vs.page.keyboard.press("Shift+Home");
  await vs.page.keyboard.press("Delete");
  await vs.webview.locator("html").click({ position: { x: box.x + box.width / 2, y: box.y + box.height / 2 } });
  await vs.line(written).waitFor();
  await eventually(async () => assert.equal(await passed(), before + 1));
}
