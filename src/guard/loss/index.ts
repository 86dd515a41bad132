import type { Env } from "../../config/paths.ts";
import type { Budget } from "../budget.ts";
import { type Effect, type FillEffect, harmOf, type PlainEffect, type TransferEffect } from "../effect.ts";
import type { HostFacts } from "../host-facts.ts";
import type { Invocation, Past, Remote } from "../shell/invocation.ts";
import { resolvePath } from "../shell/paths.ts";
import { UNKNOWN } from "../shell/word.ts";
import { preparationsOf } from "../tools/programs.ts";
import type { Match } from "../tools/rules.ts";
import { type Finding, findingOf, type Harm } from "../verdict.ts";
import { openDisk } from "./disk.ts";
import { afterCopies, afterLoss, afterMoves, type Move } from "./earlier.ts";
import { weighFiles } from "./files.ts";
import { spellOutFill } from "./fill.ts";
import { openGit } from "./git.ts";
import { findGuardFiles } from "./guard-files.ts";
import { weighLeak } from "./leaks.ts";
import { throughMounts } from "./mounts.ts";
import { afterPreparation, type Done, emptiedBy, madeBy, statesAfter } from "./past.ts";
import { findPlaces, usualPlaceOf } from "./places.ts";
import { weighGit } from "./repository.ts";
import type { Scene } from "./scene.ts";
import { spellOut } from "./transfer.ts";
import { isOutput } from "./unsaved.ts";
import { remoteTransfer, weighRemote } from "./unseen.ts";
import { isPrecious } from "./worth.ts";

/** An invocation, and what the rules say that it does. */
export interface Step {
  invocation: Invocation;
  matches: Match[];
}

/** One invocation, weighed. */
export interface Outcome {
  invocation: Invocation;
  effects: readonly Effect[];
  findings: Finding[];
}

export interface WeighingOptions extends Pick<Scene, "cwd" | "listsAll"> {
  env: Env;
  hosts: readonly HostFacts[];
  budget: Budget;
}

/** A loss inside one file, such as a table of an SQLite database, is no loss if the file is scratch or for tests. */
function weighWithin(effect: PlainEffect, remote: Remote | undefined, scene: Scene): Harm[] {
  const { cwd, disk, places } = scene;
  const harm = harmOf(effect);
  if (!effect.within) return [harm];
  const written = resolvePath(cwd, effect.within.text);
  if (remote || written.includes(UNKNOWN)) return usualPlaceOf(written) === "scratch" ? [] : [harm];
  const path = disk.real(written);
  const top = places.topOf(path);
  if (places.of(path) === "scratch" || isOutput({ path, kind: "file" }, top, false, scene)) return [];
  if (/\.\w+$/.test(path) && /test|te?mp|scratch/.test(path.slice(top.length)) && !isPrecious(path)) return [];
  // SQLite keeps its latest transactions beside the database.
  const paths = [path, `${path}-wal`].filter((each) => disk.stat(each));
  return [paths.length > 0 ? { ...harm, loss: { paths, complete: true } } : harm];
}

function weighEffect(
  effect: Exclude<Effect, TransferEffect | FillEffect>,
  invocation: Invocation,
  where: Remote | undefined,
  scene: Scene,
) {
  if (effect.kind === "leak") return weighLeak(effect, invocation, scene);
  if ("tier" in effect) return weighWithin(effect, where, scene);
  if (effect.kind === "git") return weighGit(effect, where, scene);
  const remote = effect.on ?? where;
  return remote ? weighRemote(effect, scene.cwd, remote) : weighFiles(effect, scene);
}

/** Begins to weigh one step, after one of the things that the command may have done before it. */
function begin({ invocation, matches }: Step, scene: Scene) {
  let { earlier } = scene;
  const copies: Move[][] = [];
  const placed = matches.flatMap(({ rule, effect }) =>
    throughMounts(effect, invocation).map((part) => ({ rule, ...part })),
  );
  const spelt = placed.flatMap(({ rule, effect, remote }) => {
    if (effect.kind === "fill")
      return remote ? [] : spellOutFill(effect, scene).map((each) => ({ rule, effect: each, remote }));
    if (effect.kind !== "transfer") return { rule, effect, remote };
    if (remote) return { rule, effect: remoteTransfer(effect, invocation), remote };
    const transfer = spellOut(effect, scene);
    earlier = afterCopies(afterMoves(earlier, transfer.moves ?? []), transfer.copied ?? []);
    copies.push(transfer.copies ?? []);
    return transfer.effects.map((each) => ({ rule, effect: each, remote }));
  });
  const effects = spelt.map(({ effect }) => effect);
  const emptied =
    earlier.moves.length > 0 ? spelt.flatMap((each) => (each.remote ? [] : emptiedBy(each.effect, scene))) : [];
  earlier = afterLoss(earlier, emptied);
  for (const step of preparationsOf(invocation)) earlier = afterPreparation(earlier, step, scene);
  const findings = spelt.map(async ({ rule, effect, remote }) => {
    try {
      return (await weighEffect(effect, invocation, remote, scene)).map((harm) => findingOf(rule, harm));
    } catch (error) {
      scene.budget.note(error);
      return [];
    }
  });
  return { effects, findings: Promise.all(findings), ran: earlier, succeeded: afterMoves(earlier, copies.flat()) };
}

/**
 * The findings of each step. All are begun before any waits for git, so that their questions go in one `git status`.
 * Steps that are not weighed within the budget are left out.
 */
export function weigh(
  steps: readonly Step[],
  { cwd, env, hosts, budget, listsAll }: WeighingOptions,
): Promise<Outcome[]> {
  const outcomes: Promise<Outcome>[] = [];
  // Some is kept for the steps that wait for git.
  budget.within(0.8, () => {
    const disk = openDisk(budget);
    const places = findPlaces(cwd, env, hosts, disk);
    const guardFiles = findGuardFiles(env, hosts, places, disk);
    const git = openGit(env, budget.deadline, budget);
    const shared = {
      budget,
      disk,
      places,
      guardFiles,
      git,
      makes: madeBy(steps, disk),
      newFolders: new Set<string>(),
      mountPoints: new Set<string>(),
      listsAll,
    };
    const known = new Map<Past, Done>();
    for (const step of steps) {
      const { invocation } = step;
      const ways = statesAfter(invocation.after, known).ran.map((earlier) => {
        budget.spend("word", 1 + invocation.args.length);
        budget.spend("program", 3 * step.matches.length);
        return begin(step, { ...shared, cwd: invocation.cwd, earlier });
      });
      known.set(invocation, { ran: ways.map(({ ran }) => ran), succeeded: ways.map(({ succeeded }) => succeeded) });
      const outcome = Promise.all(ways.map(({ findings }) => findings)).then((lists) => {
        const findings = new Map(lists.flat(2).map((finding) => [finding.rule + finding.reason, finding]));
        return { invocation, effects: ways.flatMap(({ effects }) => effects), findings: [...findings.values()] };
      });
      outcomes.push(outcome);
    }
  });
  return Promise.all(outcomes);
}
