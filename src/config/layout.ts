import { didYouMean } from "../text/nearest.ts";
import type { Settings, SettingsFile } from "./settings.ts";

const TOP_LEVEL = ["$schema", "version", "hooks", "typesafe", "brain", "workflow"];

/** Keys of the `hooks` block that are easily written one level too high. */
const HOOKS_KEYS = ["history", "undo", "rules", "exceptions", "protectedPaths", "tiers", "custom"];

interface StrayKey {
  problem: string;
  /** It looks meant for vf. Other tools may keep keys of their own in the same file. */
  mistaken: boolean;
}

function hintFor(key: string): string {
  const [, block, inner] = /^(hooks|typesafe|brain|workflow)\.(.+)/.exec(key) ?? [];
  if (block) return `; put "${inner}" inside "${block}"`;
  if (HOOKS_KEYS.includes(key)) return `; put "${key}" inside "hooks"`;
  return didYouMean(key === "judge" ? "typesafe" : key, TOP_LEVEL);
}

function strayKeysOf(file: SettingsFile | undefined): StrayKey[] {
  return Object.keys(file?.data ?? {})
    .filter((key) => !TOP_LEVEL.includes(key))
    .map((key) => {
      const hint = hintFor(key);
      return { problem: `${file?.path}: ${key} is not a setting${hint}`, mistaken: hint !== "" };
    });
}

/** Top-level keys that vf does not read. */
export function strayKeys({ user, project }: Settings): StrayKey[] {
  return [...strayKeysOf(user), ...strayKeysOf(project)];
}

export function unreadableFiles({ user, project }: Settings): string[] {
  return [user?.problem ?? [], project?.problem ?? []].flat();
}

export function misplacedBlocks({ project }: Settings): string[] {
  if (project?.data.brain === undefined) return [];
  return [`${project.path}: brain is ignored: it counts only in the user's settings`];
}

/** The stray keys that look meant for vf. */
export function mistakenKeys(settings: Settings): string[] {
  return strayKeys(settings).flatMap(({ problem, mistaken }) => (mistaken ? problem : []));
}
