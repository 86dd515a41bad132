import { basename, dirname, join, resolve } from "node:path";
import * as v from "valibot";
import { writeAtomic } from "../state/atomic-write.ts";
import { readText } from "../state/read-text.ts";
import { messageOf, Problem } from "../text/problem.ts";
import { isObject, type JsonObject } from "./json.ts";
import { requireUserRoot, type Settings } from "./settings.ts";

const TRUST_VERSION = 1;
const LOCK_WAIT_MS = 5000;

const hooksOf = ({ hooks }: JsonObject) => (isObject(hooks) ? hooks : {});

/** The parts of a project's settings that lower scrutiny. Each is trusted by itself. */
const PARTS = {
  "hooks.exceptions": (data) => hooksOf(data).exceptions,
  "hooks.tiers": (data) => {
    const { tiers } = hooksOf(data);
    const entries = Object.entries(isObject(tiers) ? tiers : {});
    return Object.fromEntries(entries.filter(([, tier]) => tier === "low" || tier === "medium"));
  },
} satisfies Record<string, (data: JsonObject) => unknown>;

type TrustPart = keyof typeof PARTS;

const StoreSchema = v.object({
  version: v.literal(TRUST_VERSION),
  projects: v.record(v.string(), v.object({ trustedAt: v.string(), content: v.record(v.string(), v.unknown()) })),
});

/** By the project's root. */
type TrustedProjects = v.InferOutput<typeof StoreSchema>["projects"];

interface PartStatus {
  part: TrustPart;
  content: unknown;
  /** `changed`: other content was trusted before. */
  state: "trusted" | "changed" | "new";
}

export interface TrustStatus {
  project: string;
  parts: PartStatus[];
  /** `VF_TRUST_PROJECT=1` trusts everything. */
  byEnvironment: boolean;
  /** Why the record of trust cannot be read. Nothing is trusted then. */
  problem?: string;
}

const storePath = (userRoot: string) => join(userRoot, "trust.json");

export function trustedProjects({ userRoot }: Settings): TrustedProjects {
  const text = userRoot && readText(storePath(userRoot));
  if (!userRoot || !text) return {};
  const store = v.safeParse(v.pipe(v.string(), v.parseJson(), StoreSchema), text);
  if (store.success) return store.output.projects;
  throw new Problem(`${storePath(userRoot)} is damaged or from a newer vf; delete it and run vf trust again`);
}

/** The main checkout, if `root` is a worktree that git has registered there. A `.git` file alone could claim any. */
function mainCheckout(root: string): string | undefined {
  try {
    const link = /^gitdir: (.+)/.exec(readText(join(root, ".git")) ?? "")?.[1];
    if (!link) return undefined;
    const entry = resolve(root, link);
    if (basename(dirname(entry)) !== "worktrees") return undefined;
    if (resolve(entry, readText(join(entry, "gitdir"))?.trim() ?? "") !== join(root, ".git")) return undefined;
    const repository = dirname(dirname(entry));
    return basename(repository) === ".git" ? dirname(repository) : repository;
  } catch {
    // In an ordinary checkout .git is a folder.
    return undefined;
  }
}

const checkoutsOf = ({ projectRoot }: Settings) => [projectRoot, mainCheckout(projectRoot) ?? []].flat();

/** What in the project's settings needs trust, and whether it has it. Never throws. */
export function trustStatus(settings: Settings): TrustStatus {
  const byEnvironment = settings.env.VF_TRUST_PROJECT === "1";
  const parts = (Object.keys(PARTS) as TrustPart[])
    .map((part): PartStatus => ({ part, content: PARTS[part](settings.project?.data ?? {}), state: "new" }))
    .filter(({ content }) => Object.keys(content ?? {}).length > 0);
  const status = { project: settings.projectRoot, parts, byEnvironment };
  if (parts.length === 0) return status;
  if (byEnvironment) return { ...status, parts: parts.map((part) => ({ ...part, state: "trusted" })) };
  try {
    const projects = trustedProjects(settings);
    const records = checkoutsOf(settings).flatMap((root) => projects[root] ?? []);
    for (const entry of parts) {
      const earlier = records.flatMap(({ content }) => (entry.part in content ? [content[entry.part]] : []));
      if (earlier.some((content) => Bun.deepEquals(content, entry.content, true))) entry.state = "trusted";
      else if (earlier.length > 0) entry.state = "changed";
    }
    return status;
  } catch (error) {
    return { ...status, problem: messageOf(error) };
  }
}

export function untrustedParts({ parts }: TrustStatus): TrustPart[] {
  return parts.filter(({ state }) => state !== "trusted").map(({ part }) => part);
}

/** One sentence for each part that is being ignored. */
export function trustProblems(settings: Settings, status = trustStatus(settings)): string[] {
  const ignored = status.parts.flatMap(({ part, state }) => {
    const cause = state === "changed" ? "it has changed since it was trusted" : "it is not trusted yet";
    const what = part === "hooks.tiers" ? "lowering in hooks.tiers" : part;
    return state === "trusted"
      ? []
      : `${settings.project?.path}: ${what} is ignored: ${cause}; review it with vf trust`;
  });
  return status.problem ? [status.problem, ...ignored] : ignored;
}

async function updateStore(settings: Settings, change: (projects: TrustedProjects) => void): Promise<void> {
  const path = storePath(requireUserRoot(settings));
  const { withLock } = await import("../state/lock.ts");
  const written = await withLock(`${path}.lock`, LOCK_WAIT_MS, () => {
    const projects = trustedProjects(settings);
    change(projects);
    writeAtomic(path, `${JSON.stringify({ version: TRUST_VERSION, projects }, null, 2)}\n`, { locked: true });
    return true;
  });
  if (!written) throw new Problem(`another vf is writing ${path}; try again`);
}

/** Records the content in `settings`, which is what the user was shown, whatever the file holds by now. */
export function trustProject(settings: Settings): Promise<void> {
  const content = Object.fromEntries(trustStatus(settings).parts.map(({ part, content }) => [part, content]));
  return updateStore(settings, (projects) => {
    projects[settings.projectRoot] = { trustedAt: new Date().toISOString(), content };
  });
}

/** Withdraws the trust that counts here, which in a worktree includes the main checkout's. Gives the roots that had any. */
export async function revokeTrust(settings: Settings): Promise<string[]> {
  const known = trustedProjects(settings);
  const roots = checkoutsOf(settings).filter((root) => root in known);
  if (roots.length === 0) return roots;
  await updateStore(settings, (projects) => {
    for (const root of roots) delete projects[root];
  });
  return roots;
}
