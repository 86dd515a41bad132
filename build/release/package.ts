// Builds what the npm package holds: this machine's binary, and the brain as a library with its types.
import { rmSync } from "node:fs";
import { join } from "node:path";
import { $ } from "bun";
import { BINARY, compileVf, ROOT } from "../compile.ts";
import { licenceNotices, NOTICES } from "./notices.ts";

const LIBRARY = join(ROOT, "dist/brain");

const binary = await compileVf(BINARY);

rmSync(LIBRARY, { recursive: true, force: true });
const library = await Bun.build({
  entrypoints: [join(ROOT, "src/brain/index.ts")],
  outdir: LIBRARY,
  target: "node",
  format: "esm",
  metafile: true,
});
await $`tsc --project ${join(import.meta.dirname, "tsconfig.brain.json")}`;

await Bun.write(join(ROOT, "dist", NOTICES), licenceNotices(binary, library));
