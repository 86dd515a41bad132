import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { afterAll, beforeAll } from "vitest";
import { BUNDLE, ENTRY } from "../../build/compile.ts";
import { claudePayload } from "./sandbox.ts";

/**
 * Tells whether a hook call evaluates any source file that fits `pattern`. The executable cannot be looked into, so
 * this runs the bundle, with a marker in each chunk that holds such a file.
 */
export function watchLoading(pattern) {
  let outdir;
  beforeAll(async () => {
    outdir = mkdtempSync(join(tmpdir(), "vf-bundle-"));
    const { metafile } = await Bun.build({ ...BUNDLE, entrypoints: [ENTRY], outdir, metafile: true });
    for (const [chunk, { inputs }] of Object.entries(metafile.outputs)) {
      const path = resolve(outdir, chunk);
      if (!Object.keys(inputs).some((input) => pattern.test(input))) continue;
      writeFileSync(path, `console.error("LOADED");${readFileSync(path, "utf8")}`);
    }
  });
  afterAll(() => rmSync(outdir, { recursive: true }));

  return async (box, command, env) => {
    const stdin = Buffer.from(JSON.stringify(claudePayload(box.project, "Bash", { command })));
    const options = { cwd: box.project, env: { ...box.env, ...env }, stdin, stdout: "ignore", stderr: "pipe" };
    const child = Bun.spawn([process.execPath, join(outdir, "main.js"), "hook"], options);
    const [stderr, code] = await Promise.all([child.stderr.text(), child.exited]);
    if (code !== 0) throw new Error(`the hook failed: ${stderr}`);
    return stderr.includes("LOADED");
  };
}
