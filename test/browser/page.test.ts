import { expect, test } from "vitest";
import { workshop } from "../support/engines.ts";
import { choosing, modelServer } from "../support/models.ts";
import { sandbox } from "../support/sandbox.ts";
import { copyOf, eventually, recordDecisions, serve } from "../support/served.ts";
import { useBrowser } from "./browser.ts";

const open = useBrowser();
const TABS = ["Decisions", "Judge", "Brain", "Run", "Undo"];
const MARKUP = "<img src=x onerror=alert(1)><b>bold</b>";

/** A project with something on every tab, and `text` wherever somebody else's words are shown. */
async function busyProject(text) {
  const box = workshop();
  const models = [modelServer(choosing("deny", { rationale: text })).entry()];
  box.userSettings({ hooks: { history: true, undo: true }, brain: { enabled: true, maxAutoRisk: "high", models } });
  box.projectSettings({ typesafe: { [text]: 1 } });
  recordDecisions(box, [
    { command: text, host: text, cwd: text, notes: [text] },
    { decision: "warn", findings: [{ rule: text, tier: "medium", reason: text, instead: text }] },
    { decision: "require_approval" },
  ]);
  await box.hook("terraform destroy -auto-approve", { env: { VF_UNATTENDED: "1" } });
  box.write({ "notes.md": `${text}\n` });
  copyOf(box, text, ["notes.md"]);
  box.write({ "notes.md": "replaced\n" });
  box.plan({ name: text, spec: text, status: "blocked", reason: text }, { name: "b", status: "done" });
  return box;
}

/** Opens each tab, unfolds all that is on it, and calls `look`. */
async function tour({ page, refreshed }, look) {
  for (const name of TABS) {
    await page.getByRole("link", { name, exact: true }).click();
    await refreshed();
    for (const row of await page.locator(".row > summary").all()) await row.click();
    if (name === "Undo") await page.locator(".fold > summary").click();
    await look(name);
  }
}

test("the token leaves the address bar, and survives a reload", async () => {
  const { page, server, sees } = await open(sandbox(), { tab: "Brain" });
  expect(page.url()).toBe(`${server.origin}/#brain`);
  await page.goBack();
  expect(page.url()).toBe(`${server.origin}/`);
  await page.reload();
  await sees("No decisions are being recorded");
  expect(await page.content()).not.toContain(server.token);
});

test("without the token it shows nothing, and the link opens it in the same tab", async () => {
  const box = sandbox();
  recordDecisions(box, ["make private"]);
  const { page, server, sees, lists } = await open(box);
  await page.evaluate(() => sessionStorage.clear());
  await page.reload();
  await sees("Open the link that vf printed");
  await lists([]);
  await page.goto(server.link);
  await lists(["make private"]);
});

test("it says when the server has ended, and when a new one wants its own link", async () => {
  const box = sandbox();
  const { page, server, sees } = await open(box);
  await sees("No decisions");
  server.child.kill();
  await sees("vf is not answering");
  const next = await serve(box, { args: ["serve", "--no-open", "--port", server.port] });
  await sees("Open the link that vf printed");
  await page.goto(next.link);
  await sees("No decisions");
});

test("each empty tab says what to do next", async () => {
  const { page, sees } = await open(sandbox());
  const advice = ["vf install", "vf config typesafe key", "vf brain on", "vf init --goal", "hooks.undo is off"];
  for (const [index, text] of advice.entries()) {
    await page.keyboard.press(`${index + 1}`);
    await sees(text);
    expect(await page.locator("nav [aria-current=page]").innerText()).toBe(TABS[index]);
  }
});

test("commands, diffs and a model's words stay text, and characters that hide text are spelled out", async () => {
  const visit = await open(await busyProject(`${MARKUP}\u202e`));
  const places = { Decisions: ".rows", Judge: ".notice", Brain: ".path", Run: ".rows", Undo: ".diff" };
  await tour(visit, async (tab) => {
    await visit.sees(`${MARKUP}\\u202e`, places[tab]);
    expect(await visit.page.locator("main img, main b").count()).toBe(0);
    expect(await visit.page.textContent("main")).not.toContain("\u202e");
  });
});

test("the browser itself refuses to turn text into markup", async () => {
  const { page, faults } = await open(sandbox());
  await expect(page.evaluate(() => document.body.insertAdjacentHTML("beforeend", "<b>"))).rejects.toThrow(
    "TrustedHTML",
  );
  await eventually(() => expect(faults.splice(0)).toHaveLength(1));
});

/** Runs in the page: the lowest WCAG contrast of any visible text, and the lightness of the page. */
function measureColours() {
  const canvas = new OffscreenCanvas(1, 1).getContext("2d", { willReadFrequently: true });
  const luminanceOf = (layers) => {
    for (const colour of layers) {
      canvas.fillStyle = colour;
      canvas.fillRect(0, 0, 1, 1);
    }
    const linear = (byte) => (byte < 11 ? byte / 255 / 12.92 : ((byte / 255 + 0.055) / 1.055) ** 2.4);
    const [red, green, blue] = Array.from(canvas.getImageData(0, 0, 1, 1).data, linear);
    return 0.2126 * red + 0.7152 * green + 0.0722 * blue;
  };
  const behind = (element) =>
    element ? [...behind(element.parentElement), getComputedStyle(element).backgroundColor] : [];
  const hasText = (element) => [...element.childNodes].some((node) => node instanceof Text && node.data.trim());
  const contrasts = [...document.querySelectorAll("body *")]
    .filter((element) => hasText(element) && element.checkVisibility())
    .map((element) => {
      const pair = [luminanceOf(behind(element)) + 0.05, luminanceOf([getComputedStyle(element).color]) + 0.05];
      return { ratio: Math.max(...pair) / Math.min(...pair), text: element.textContent };
    });
  return { page: luminanceOf(behind(document.body)), worst: contrasts.sort((a, b) => a.ratio - b.ratio)[0] };
}

test("in light and in dark, all text has a contrast of 4.5 or more, and no tab overflows a narrow window", async () => {
  const visit = await open(await busyProject("long".repeat(60)), { viewport: { width: 340, height: 700 } });
  await tour(visit, async (tab) => {
    for (const colorScheme of ["light", "dark"]) {
      await visit.page.emulateMedia({ colorScheme });
      const { page, worst } = await visit.page.evaluate(measureColours);
      expect(page > 0.5).toBe(colorScheme === "light");
      expect(worst.ratio, `${tab}, ${colorScheme}: ${worst.text}`).toBeGreaterThanOrEqual(4.5);
    }
    expect(await visit.page.evaluate(() => document.documentElement.scrollWidth), tab).toBeLessThanOrEqual(340);
  });
});
