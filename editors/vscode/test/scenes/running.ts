import assert from "node:assert/strict";
import * as fs from "node:fs";
import * as path from "node:path";
import { expectGone, expectLines, header, photograph, runners, scene, shop, signIn, squiggled, testRow, vs, write } from "../sitting";
import { eventually } from "../workbench";

write({
  "flows/endless.yaml": `${header}name: Wait for a delivery\n---\n- launchApp\n- extendedWaitUntil: { visible: Never, timeout: 600000 }\n`,
  "flows/empty-basket.yaml": `${header}name: The basket starts empty\n---\n${signIn}- runFlow: ../subflows/see-basket.yaml\n`,
  "subflows/see-basket.yaml": `${header}---\n- tapOn: Basket\n- assertVisible: Your order\n- scrollUntilVisible:\n    element: Your basket is emtpy.\n    timeout: 300\n- back\n`,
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
