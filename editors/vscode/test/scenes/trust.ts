import assert from "node:assert/strict";
import { expectLines, header, scene, server, shop, squiggled, vs, write } from "../sitting";

write({
  "flows/typo.yaml": `${header}name: The form opens\n---\n- runFlow: ../subflows/open-shop.yaml\n- tapon: Sign in\n`,
  ".vscode/settings.json": JSON.stringify({ "maestro.serverPath": "./absent/maestro-ls" }),
});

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
