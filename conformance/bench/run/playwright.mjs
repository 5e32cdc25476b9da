// Takes a job as JSON, runs its app's twin in Playwright, and prints how long each step took.
import { chromium } from "playwright-core";

const { browser: executablePath, app, url, width, height, steps } = JSON.parse(process.argv[2]);
const { default: twin } = await import(`./twins/${app}.mjs`);
const browser = await chromium.launch({ executablePath });
const page = await browser.newPage({ viewport: { width, height } });

const actions = twin(page, url, steps);
if (actions.length !== steps.length) throw new Error(`the flow has ${steps.length} steps, and its twin has ${actions.length}`);
const done = [];
for (const [i, action] of actions.entries()) {
  const start = performance.now();
  await action();
  done.push({ command: steps[i].command, durationMs: performance.now() - start });
}
await browser.close();
console.log(JSON.stringify({ status: "passed", steps: done }));
