import assert from "node:assert/strict";
import * as fs from "node:fs";
import * as path from "node:path";
import { expectGone, expectLines, expectSaved, header, photograph, runners, scene, shop, signIn, stoppedAt, vs, write } from "../sitting";
import { eventually } from "../workbench";

const files = {
  "flows/new-order.yaml": `${header}name: Order a Ceylon\n---\n${signIn}- assertVisible: Loose-leaf tea\n`,
  "flows/recorded.yaml": `${header}name: Recorded\n---\n- launchApp\n`,
};
write(files);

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
