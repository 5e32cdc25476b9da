import * as path from "node:path";
import { setTimeout } from "node:timers/promises";
import { type Browser, chromium, type FrameLocator, type Locator, type Page } from "playwright-core";

/** Long enough for a busy machine. Every wait ends as soon as its condition holds. */
const patience = 60_000;

/** Tries a check until it stops throwing. */
export async function eventually(check: () => unknown): Promise<void> {
  for (const deadline = Date.now() + patience; ; ) {
    try {
      await check();
      return;
    } catch (error) {
      if (Date.now() > deadline) throw error;
      await setTimeout(50);
    }
  }
}

/** VS Code's window, as a person uses it. */
export class Workbench {
  private constructor(
    private readonly browser: Browser,
    readonly page: Page,
  ) {}

  static async launch(program: string): Promise<Workbench> {
    const args = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic", "--no-first-run"];
    const browser = await chromium.launch({ executablePath: program, args });
    const page = await browser.newPage({ viewport: { width: 1100, height: 620 }, reducedMotion: "reduce" });
    page.setDefaultTimeout(patience);
    return new Workbench(browser, page);
  }

  async visit(address: string, folder: string, file: string): Promise<void> {
    const payload = JSON.stringify([["openFile", `vscode-remote://${address}${encodeURI(path.join(folder, file))}`]]);
    await this.page.goto(`http://${address}/?folder=${encodeURIComponent(folder)}&payload=${encodeURIComponent(payload)}`);
    await this.showing(file);
  }

  close(): Promise<void> {
    return this.browser.close();
  }

  /** The text editor in the first group, without the editors of its peek views. */
  get editor(): Locator {
    return this.page.locator(".editor-group-container .editor-instance > .monaco-editor").first();
  }

  get status(): Locator {
    return this.page.locator('.statusbar-item[id$="maestro.target"]');
  }

  get webview(): FrameLocator {
    return this.page.frameLocator("iframe.webview:visible").frameLocator("#active-frame");
  }

  lens(title: string): Locator {
    return this.editor.locator(".codelens-decoration a", { hasText: title });
  }

  /** A space on the screen is a no-break space, which `hasText` takes for a space. */
  line(text: string | RegExp): Locator {
    return this.editor.locator(".view-line", { hasText: text }).first();
  }

  /** Types into the quick input and takes a row. It asks again, since a list closes when the focus moves, and lacks what was registered after it opened. */
  private async quickly(typed: string, row: string): Promise<void> {
    const wanted = this.page.locator(".quick-input-list .monaco-list-row", { hasText: row }).first();
    await eventually(async () => {
      await this.page.keyboard.press("Escape");
      await this.page.keyboard.press("F1");
      await this.page.locator(".quick-input-box input").fill(typed, { timeout: 5000 });
      await wanted.click({ timeout: 10_000 });
    });
  }

  command(title: string): Promise<void> {
    return this.quickly(`>${title}`, title);
  }

  async open(file: string): Promise<void> {
    await this.quickly(file, path.basename(file));
    await this.showing(file);
  }

  async openQuickFixes(title: string): Promise<void> {
    await eventually(async () => {
      await this.page.keyboard.press("Escape");
      await this.page.keyboard.press("Control+Period");
      await this.page.locator(".action-widget .monaco-list-row.focused", { hasText: title }).waitFor({ timeout: 5000 });
    });
  }

  async quickFix(title: string): Promise<void> {
    await this.openQuickFixes(title);
    await this.page.keyboard.press("Enter");
  }

  /** Asks for completion until it offers an item. A slow device's screen comes with a later request. */
  async suggest(item: string): Promise<void> {
    await eventually(async () => {
      await this.page.keyboard.press("Escape");
      await this.page.keyboard.press("Control+Space");
      await this.page.locator(".suggest-widget.visible .monaco-list-row", { hasText: item }).first().waitFor({ timeout: 3000 });
    });
  }

  async complete(typed: string, item: string): Promise<void> {
    await this.page.keyboard.type(typed);
    await this.page.locator(".suggest-widget.visible .monaco-list-row.focused", { hasText: item }).waitFor();
    await this.page.keyboard.press("Tab");
  }

  /** Types a text key by key, without the blanks that start its lines. Like a person, it looks up after a dash or a key. */
  async typeUnindented(text: string): Promise<void> {
    const cursorAt = (line: number, column: number) => this.page.locator('[id="status.editor.selection"]', { hasText: new RegExp(`Ln ${line + 1}, Col ${column + 1}\\b`) }).waitFor();
    const lines = text.split("\n");
    for (const [n, line] of lines.entries()) {
      const indent = line.length - line.trimStart().length;
      if (n > 0) await this.page.keyboard.press("Enter");
      if (lines[n - 1] === "") await cursorAt(n, indent);
      const stops = line === "---" ? [3] : [/^ *-/.exec(line)?.[0].length, /^[ -]*\w+:/.exec(line)?.[0].length];
      for (let column = indent; column < line.length; column++) {
        // A key is held for longest at a line's end, so that any suggestion is there before Enter.
        await this.page.keyboard.type(line.charAt(column), { delay: column + 1 < line.length ? 10 : 300 });
        if (stops.includes(column + 1)) await cursorAt(n, column + 1);
      }
    }
  }

  async save(): Promise<void> {
    await this.page.keyboard.press("Control+S");
    await this.page.locator(".tab.active.dirty").waitFor({ state: "detached" });
  }

  async showing(file: string): Promise<void> {
    await this.editor.and(this.page.locator(`[data-uri$="/${file}"]`)).locator(".view-line").first().waitFor();
  }

  /** Puts the cursor at the end of the line with this text. */
  async goTo(text: string): Promise<void> {
    await this.line(text).click({ position: { x: 4, y: 8 } });
    await this.page.keyboard.press("End");
  }

  async clickGutter(text: string): Promise<void> {
    const [line, gutter] = [await this.line(text).boundingBox(), await this.editor.locator(".glyph-margin").boundingBox()];
    if (!line || !gutter) throw new Error(`\`${text}\` is not in sight`);
    await this.page.mouse.click(gutter.x + gutter.width / 2, line.y + line.height / 2);
  }

  /** The text of each line that something is drawn on, such as a squiggle or a gutter mark. */
  async linesWith(marks: Locator): Promise<string[]> {
    const middles = await marks.evaluateAll((all) => all.map((mark) => mark.getBoundingClientRect()).map((box) => box.top + box.height / 2));
    const lines = await this.editor.locator(".view-line").evaluateAll((all) =>
      all.map((line) => {
        const { top, bottom } = line.getBoundingClientRect();
        return { top, bottom, text: line.textContent };
      }),
    );
    return lines
      .filter((line) => middles.some((y) => line.top <= y && y < line.bottom))
      .sort((a, b) => a.top - b.top)
      .map((line) => line.text.replace(/[\s\p{Cf}\p{Co}]+/gu, " ").trim());
  }

  /** The text of each line that has one of the extension's marks after it. */
  async marked(state: "passed" | "failed" | "running"): Promise<string[]> {
    const lines = await this.editor.locator(".view-line").evaluateAll((all) =>
      all.map((line) => ({
        top: line.getBoundingClientRect().top,
        text: line.textContent,
        marks: [...line.querySelectorAll("span")].map((span) => getComputedStyle(span, "::after").content).join(),
      })),
    );
    return lines
      .filter((line) => line.marks.includes({ passed: "✓", failed: "✗", running: "…" }[state]))
      .sort((a, b) => a.top - b.top)
      .map((line) => line.text.replace(/[\s\p{Cf}\p{Co}]+/gu, " ").trim());
  }
}
