// Takes a flow's steps as JSON, does them in Playwright, and prints how long each took.
import { chromium } from "playwright-core";

const { browser: executablePath, url, width, height, steps } = JSON.parse(process.argv[2]);
const browser = await chromium.launch({ executablePath });
const page = await browser.newPage({ viewport: { width, height } });

const find = ({ text, id }) =>
  (id ? page.locator(`[id="${id}"], [aria-label="${id}"]`) : page.getByText(new RegExp(`^${text}$`, "i"))).first();

const commands = {
  launchApp: () => page.goto(url),
  tapOn: (step) => find(step).click(),
  inputText: (step) => page.keyboard.type(step.text),
  assertVisible: (step) => find(step).waitFor(),
  assertNotVisible: (step) => find(step).waitFor({ state: "hidden" }),
  back: () => page.goBack(),
};

const done = [];
for (const step of steps) {
  const start = performance.now();
  await commands[step.command](step);
  done.push({ command: step.command, durationMs: performance.now() - start });
}
await browser.close();
console.log(JSON.stringify({ status: "passed", steps: done }));
