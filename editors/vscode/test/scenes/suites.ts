import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import * as fs from "node:fs";
import * as path from "node:path";
import { expectLines, header, home, photograph, scene, server, shop, signIn, squiggled, testRow, vs, write } from "../sitting";
import { eventually } from "../workbench";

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
