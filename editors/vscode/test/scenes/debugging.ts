import assert from "node:assert/strict";
import { expectGone, expectLines, header, photograph, runners, scene, squiggled, stoppedAt, testRow, vs, write } from "../sitting";

write({
  "flows/by-hand.yaml": `${header}name: Done by hand\n---\n- launchApp\n- assertVisible: Welcome back\n- extendedWaitUntil: { visible: Never, timeout: 100 }\n- assertVisible: Sign in\n`,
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
