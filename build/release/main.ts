// Builds the release archives into dist/release. Words on the command line narrow it: `npm run release -- linux-x64`.
import { copyFileSync, mkdirSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { $ } from "bun";
import { compileToBytecode, compileVf, ENTRY, MACHINE_CODE_TARGET, ROOT } from "../compile.ts";
import { licenceNotices, NOTICES } from "./notices.ts";
import { fetchRuntime } from "./runtime.ts";
import { TARGETS, type Target } from "./targets.ts";

const RELEASE = join(ROOT, "dist/release");

async function buildArchive(target: Target, archive: string, scratch: string): Promise<void> {
  const outfile = join(scratch, target.executable);
  const build =
    target.bunTarget === MACHINE_CODE_TARGET
      ? await compileVf(outfile)
      : await compileToBytecode(ENTRY, {
          target: target.bunTarget,
          executablePath: await fetchRuntime(target, scratch),
          outfile,
        });
  await Bun.write(join(scratch, NOTICES), licenceNotices(build));
  copyFileSync(join(ROOT, "LICENSE"), join(scratch, "LICENSE"));

  const files = [target.executable, "LICENSE", NOTICES];
  if (archive.endsWith(".zip")) await $`zip -q -X ${archive} ${files}`.cwd(scratch);
  // Unpacked by root, the files would otherwise belong to whoever has the builder's user id.
  else await $`tar -czf ${archive} --owner=0 --group=0 --numeric-owner ${files}`.cwd(scratch);
}

function chosenTargets(words: string[]): readonly Target[] {
  const unknown = words.find((word) => !TARGETS.some(({ archive }) => archive.includes(word)));
  if (unknown !== undefined) {
    console.error(`No target matches "${unknown}". There are:\n${TARGETS.map(({ archive }) => archive).join("\n")}`);
    process.exit(2);
  }
  return TARGETS.filter(({ archive }) => words.length === 0 || words.some((word) => archive.includes(word)));
}

const targets = chosenTargets(process.argv.slice(2));
rmSync(RELEASE, { recursive: true, force: true });
mkdirSync(RELEASE, { recursive: true });

const sums: string[] = [];
for (const target of targets) {
  const archive = join(RELEASE, target.archive);
  const scratch = mkdtempSync(join(tmpdir(), "vf-release-"));
  try {
    await buildArchive(target, archive, scratch);
  } finally {
    rmSync(scratch, { recursive: true, force: true });
  }
  const bytes = await Bun.file(archive).bytes();
  sums.push(`${Bun.CryptoHasher.hash("sha256", bytes, "hex")}  ${target.archive}\n`);
  console.log(`${target.archive}  ${Math.round(bytes.length / 1e6)} MB`);
}
await Bun.write(join(RELEASE, "SHA256SUMS"), sums.join(""));
