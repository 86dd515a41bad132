import { chromium } from "playwright-core";
import { afterAll, beforeAll, expect, onTestFinished } from "vitest";
import { eventually, serve } from "../support/served.ts";

const NAMES = ["chromium", "chromium-browser", "google-chrome"];
const OFFLINE = ["--disable-quic", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"];

/** Starts one browser for the calling test file, and gives the function that opens the Control Center in it. */
export function useBrowser() {
  let browser;
  beforeAll(async () => {
    const executablePath = NAMES.map((name) => Bun.which(name)).find(Boolean);
    if (!executablePath) throw new Error(`the browser tests need one of these on PATH: ${NAMES.join(", ")}`);
    browser = await chromium.launch({ executablePath, args: OFFLINE });
  });
  afterAll(() => browser?.close());

  /** The test fails if the page throws, breaks its content policy, or asks anything of another origin. */
  return async function open(box, { tab, env, ...contextOptions } = {}) {
    const server = await serve(box, { env });
    const context = await browser.newContext({ locale: "en-US", ...contextOptions });
    const page = await context.newPage();
    const faults = [];
    page.on("pageerror", (error) => faults.push(error.message));
    page.on(
      "console",
      (message) => /Content Security Policy|Trusted/.test(message.text()) && faults.push(message.text()),
    );
    page.on("request", (request) => request.url().startsWith(`${server.origin}/`) || faults.push(request.url()));
    onTestFinished(async () => {
      await context.close();
      expect(faults).toEqual([]);
    });
    await page.goto(server.link);
    if (tab) await page.getByRole("link", { name: tab }).click();
    return {
      page,
      server,
      faults,
      button: (name) => page.getByRole("button", { name, exact: typeof name === "string" }),
      /** Waits until a person could read `text` on the page. */
      sees: (text, within = "main") => eventually(async () => expect(await page.innerText(within)).toMatch(text)),
      /** Waits until these are the titles of the rows. */
      lists: (titles) =>
        eventually(async () => expect(await page.locator(".row .title").allInnerTexts()).toEqual(titles)),
      focused: () => page.evaluate(() => document.activeElement.textContent),
      /** Waits until the page has refreshed from start to end once more. */
      async refreshed() {
        for (let turn = 0; turn < 2; turn++) await page.waitForResponse(/api\/project/);
      },
    };
  };
}
