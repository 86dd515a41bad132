// Finding the repository that a git effect falls on, and handing the effect to what weighs it.
import type { GitEffect } from "../effect.ts";
import type { Remote } from "../shell/invocation.ts";
import { resolvePath } from "../shell/paths.ts";
import { UNKNOWN, type Word } from "../shell/word.ts";
import type { Harm } from "../verdict.ts";
import { childOf } from "./disk.ts";
import { weighDeletedRefs, weighLease, weighMovedBranch, weighStashDrop } from "./git-refs.ts";
import { weighDiscard, weighDiscardUnseen, weighWorktree } from "./git-work.ts";
import { usualPlaceOf } from "./places.ts";
import type { Scene } from "./scene.ts";

export function checkoutAt(word: Word, { cwd, disk, places }: Scene): { folder: string; repository?: string } {
  const path = resolvePath(cwd, word.text);
  if (path.includes(UNKNOWN) || word.glob) return { folder: path };
  const folder = disk.real(path);
  return { folder, repository: places.repositoryOf(folder) };
}

/** A clone in a temp folder, or one that the command itself makes. A linked worktree holds real work wherever it is. */
function isThrowaway(folder: string, repository: string | undefined, scene: Scene): boolean {
  const isLinked = repository !== undefined && scene.disk.isFile(childOf(repository, ".git"));
  return scene.makes(folder) || (scene.places.of(folder) === "scratch" && !isLinked);
}

export async function weighGit(effect: GitEffect, remote: Remote | undefined, scene: Scene): Promise<Harm[]> {
  const { folder, repository } = remote
    ? { folder: resolvePath(scene.cwd, effect.folder.text) }
    : checkoutAt(effect.folder, scene);
  const reachesOut =
    effect.action === "lease" || (effect.action === "delete-refs" && effect.prefix.includes("remotes"));
  const isScratch = remote
    ? remote.throwaway || usualPlaceOf(folder) === "scratch"
    : isThrowaway(folder, repository, scene);
  if (isScratch && !reachesOut && (remote || effect.action !== "remove-worktree")) return [];

  switch (effect.action) {
    case "discard":
      if (repository) return weighDiscard(effect, folder, repository, scene);
      return weighDiscardUnseen(effect, remote ? `they are on ${remote.name}` : "no repository can be looked at there");
    case "move-branch":
      return weighMovedBranch(effect.ref, repository, scene);
    case "drop-stash":
      return weighStashDrop(effect.entry, repository, scene);
    case "delete-refs":
      return weighDeletedRefs(effect.prefix, effect.names, repository, scene);
    case "erase-history":
      return [{ tier: "high", reason: effect.reason }];
    case "lease":
      return weighLease(effect.branches, repository, scene);
    case "remove-worktree":
      return weighWorktree(
        remote ? { text: UNKNOWN, source: effect.path.text } : effect.path,
        effect.forced !== false,
        folder,
        scene,
      );
  }
}
