import { lstatSync, mkdirSync, readFileSync, rmdirSync, rmSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { Problem } from "../text/problem.ts";

const entryAt = (path: string) => lstatSync(path, { throwIfNoEntry: false });

function lend(path: string, content: string): () => void {
  const folder = dirname(path);
  // Through a link that a repository holds, the write could land on the user's own settings.
  const link = [folder, path].find((part) => entryAt(part)?.isSymbolicLink());
  if (link) throw new Problem(`${link} is a symbolic link, so vf cannot put the guard's settings there`);
  const mode = entryAt(path)?.mode;
  const before = mode === undefined ? undefined : readFileSync(path);
  const madeFolder = mkdirSync(folder, { recursive: true });
  writeFileSync(path, content);
  return () => {
    if (entryAt(folder)?.isSymbolicLink()) return;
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

/** Runs `work` with these contents at these paths, then puts back what was there. Only for folders of vf's own. */
export async function withFilesLent<T>(files: Record<string, string>, work: () => Promise<T>): Promise<T> {
  const takeBack: (() => void)[] = [];
  try {
    for (const [path, content] of Object.entries(files)) takeBack.unshift(lend(path, content));
    return await work();
  } finally {
    for (const undo of takeBack) undo();
  }
}
