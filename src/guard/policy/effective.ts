import { type Hooks, type ProtectedPath, readHooks } from "../../config/hooks.ts";
import { mistakenKeys, unreadableFiles } from "../../config/layout.ts";
import { homeFolder } from "../../config/paths.ts";
import { LAYERS, type Layer, type Settings } from "../../config/settings.ts";
import type { Tier } from "../verdict.ts";

/** An entry of the settings, with the file that it comes from. */
export type Scoped<T> = T & { scope: Layer };

export const WHOSE = { managed: "the managed settings", user: "your settings", project: "the project's settings" };

/** A finding's reason ends without a full stop. */
export const asClause = (text: string) => text.trim().replace(/\.$/, "");

const lowers = (tier: Tier) => tier === "low" || tier === "medium";

const spelledOut = (entry: string | ProtectedPath): ProtectedPath =>
  typeof entry === "string" ? { path: entry, tier: "high" } : entry;

async function distrust(settings: Settings, { project }: Hooks): Promise<{ parts: string[]; problems: string[] }> {
  if (project.exceptions.length === 0 && !Object.values(project.tiers).some(lowers)) return { parts: [], problems: [] };
  const { trustProblems, trustStatus, untrustedParts } = await import("../../config/trust.ts");
  const status = trustStatus(settings);
  return { parts: untrustedParts(status), problems: trustProblems(settings, status) };
}

/** Whoever relies on the managed settings does not see them at work, so a fault in any of their blocks is told first. */
async function managedProblems(settings: Settings): Promise<string[]> {
  const { managed } = settings;
  if (managed?.problem) return [managed.problem];
  if (!managed) return [];
  const alone = { ...settings, user: undefined, project: undefined };
  // The other blocks' schemas are loaded only where there is something to check.
  if (Object.keys(managed.data).every((key) => ["$schema", "version", "hooks"].includes(key))) {
    return [...mistakenKeys(alone), ...readHooks(alone).problems];
  }
  return (await import("../../config/problems.ts")).settingsProblems(alone);
}

export type Effective = Awaited<ReturnType<typeof effectiveSettings>>;

/** What counts from all the files together: the project's untrusted content is already left out. */
export async function effectiveSettings(settings: Settings) {
  const { value: hooks, problems } = readHooks(settings);
  const untrusted = await distrust(settings, hooks);
  const counts = (scope: Layer, part: string) => scope !== "project" || !untrusted.parts.includes(part);
  const all = <T extends object>(pick: (scope: Layer) => T[]) =>
    LAYERS.flatMap((scope) => pick(scope).map((entry): Scoped<T> => ({ ...entry, scope })));
  const ofFiles = [...(await managedProblems(settings)), ...unreadableFiles(settings), ...mistakenKeys(settings)];
  return {
    history: hooks.history,
    undo: hooks.undo,
    rules: all((scope) => hooks[scope].rules),
    custom: all((scope) => hooks[scope].custom),
    exceptions: all((scope) => (counts(scope, "hooks.exceptions") ? hooks[scope].exceptions : [])),
    protectedPaths: all((scope) => hooks[scope].protectedPaths.map(spelledOut)),
    protectedBranches: all((scope) => hooks[scope].protectedBranches.map((pattern) => ({ pattern }))),
    tiers: all((scope) =>
      Object.entries(hooks[scope].tiers)
        .filter(([, tier]) => !lowers(tier) || counts(scope, "hooks.tiers"))
        .map(([rule, tier]) => ({ rule, tier })),
    ),
    anchors: { home: homeFolder(settings.env), projectRoot: settings.projectRoot },
    managedPath: settings.managed?.path,
    problems: [...new Set([...ofFiles, ...problems])],
    untrusted: untrusted.problems,
  };
}
