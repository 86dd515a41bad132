import { lstatSync, mkdirSync, readFileSync, rmdirSync, rmSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { isWithin } from "../state/within.ts";
import { Problem } from "../text/problem.ts";

const entryAt = (path: string) => lstatSync(path, { throwIfNoEntry: false });

/** A link at `path`, or on the way to it from `checkout`. Through it, a write could land on the user's own settings. */
function linkOnWay(path: string, checkout: string): string | undefined {
  if (path === checkout || !isWithin(path, checkout)) return undefined;
  return linkOnWay(dirname(path), checkout) ?? (entryAt(path)?.isSymbolicLink() ? path : undefined);
}

function lend(checkout: string, path: string, content: string): () => void {
  const folder = dirname(path);
  const link = linkOnWay(path, checkout);
  if (link) throw new Problem(`${link} is a symbolic link, so vf cannot put the guard's settings there`);
  const mode = entryAt(path)?.mode;
  const before = mode === undefined ? undefined : readFileSync(path);
  const madeFolder = mkdirSync(folder, { recursive: true });
  writeFileSync(path, content);
  return () => {
    if (linkOnWay(folder, checkout)) return;
    rmSync(path, { recursive: true, force: true });
    if (before) {
      mkdirSync(folder, { recursive: true });
      writeFileSync(path, before, { mode });
    } else if (madeFolder) {
      try {
        rmdirSync(folder);
      } catch {
        // It holds other files by now.
      }
    }
  };
}

/**
 * Runs `work` with these contents at these paths, then puts back what was there. The paths lie in `checkout`, which
 * must be vf's own, or in a scratch folder.
 */
export async function withFilesLent<T>(
  checkout: string,
  files: Record<string, string>,
  work: () => Promise<T>,
): Promise<T> {
  const takeBack: (() => void)[] = [];
  try {
    for (const [path, content] of Object.entries(files)) takeBack.unshift(lend(checkout, path, content));
    return await work();
  } finally {
    for (const undo of takeBack) undo();
  }
}
