import * as fs from "node:fs";
import * as path from "node:path";
import { expectLines, expectSaved, photograph, scene, shop, squiggled, vs, write } from "../sitting";

write({
  "new/first.yaml": "",
  "other/services.yaml": "services:\n  storefront: {}\n",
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
