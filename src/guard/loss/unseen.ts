// Effects on paths that cannot be looked at: those that are not known in advance, and those on another machine.
import type { FileEffect, TransferEffect } from "../effect.ts";
import { hostIn, isLiveName, isTrialName } from "../live-names.ts";
import type { Invocation, Remote } from "../shell/invocation.ts";
import { nameOf } from "../shell/paths.ts";
import { OTHER_HOME } from "../shell/scope.ts";
import { anyFits, show, UNKNOWN, type Word } from "../shell/word.ts";
import { type Harm, type Tier, UNKNOWN_LOSS } from "../verdict.ts";
import type { Disk } from "./disk.ts";
import { usualPlaceOf } from "./places.ts";
import { type Reach, reachOf } from "./reach.ts";
import { isLeftover, isPrecious, liesInOutput, looksLikeOutput } from "./worth.ts";

export const VERBS = { delete: "deletes", overwrite: "overwrites", modify: "changes", move: "moves" } as const;

/** For paths on another machine, where nothing can be looked at. */
const NO_DISK: Disk = {
  stat: () => undefined,
  isFile: () => false,
  isFolder: () => false,
  list: () => undefined,
  names: () => [],
  real: (path) => path,
  located: (path) => path,
  read: () => undefined,
  haveSameContent: () => false,
};

const TEMP_VARIABLE = /^(?:TMPDIR|TE?MP|RUNNER_TEMP|XDG_CACHE_HOME)$/;
const PACKAGE_MANAGER = /^(?:npm|pnpm|yarn|bun|pip3?|uv|poetry|go|brew|composer)$/;

/** `$(npm config get cache)`, `$(go env GOCACHE)`. */
function isCacheQuery({ text, from = [] }: Word): boolean {
  const [{ program = "", args = [] } = {}, ...others] = from;
  return text === UNKNOWN && others.length === 0 && PACKAGE_MANAGER.test(program) && anyFits(args, /cache/i);
}

/** Whether every name that it can take is one that tools give to their output. */
export function takesOnlyOutput({ names }: Reach): boolean {
  return names?.every((name) => name === "" || looksLikeOutput(name)) ?? false;
}

function looksDisposable(reach: Reach): boolean {
  const named = reach.path.replace(/\/[*\0]*$/, "");
  return takesOnlyOutput(reach) || liesInOutput(named) || isLeftover(reach.path) || looksLikeOutput(nameOf(named));
}

/** For a path whose start is unknown. */
export function weighUnknown({ kind, recursive }: FileEffect, word: Word, reach: Reach): Harm[] {
  if (kind === "modify" && recursive && /^\0\/\*?$/.test(word.text)) {
    return [{ tier: "high", reason: `changes every file under ${show(word)}, which is / if nothing fills it in` }];
  }
  if (kind === "modify" || kind === "move" || looksDisposable(reach) || isCacheQuery(word)) return [];
  // Were the variable empty, a name of the command's own would still be nothing that exists.
  const inTemp = word.variables?.every((name) => TEMP_VARIABLE.test(name)) && /^\0\/?[\w.-]{2}/.test(word.text);
  if (inTemp && word.variables?.length && usualPlaceOf(word.text.replace(/^\0\/?/, "/")) !== "vital") return [];
  const many = kind === "delete" ? recursive || reach.sweeps : word.search !== undefined;
  const where = word.text.includes(UNKNOWN) ? "which is" : "in a folder that is";
  const reason = `${VERBS[kind]} ${show(word)}, ${where} not known before the command runs`;
  return [
    { tier: many || (kind === "delete" && isPrecious(reach.path)) ? "high" : "medium", reason, loss: UNKNOWN_LOSS },
  ];
}

/** A server's settings or database give way to a template or an upload, and nothing before shows that there are none. */
function replacesPrecious({ sources, destination, keepsExisting }: TransferEffect, { remote, earlier }: Invocation) {
  if (keepsExisting || remote?.kind !== "host" || isTrialName(hostIn(remote.name))) return false;
  const isStandIn = ({ text }: Word) => !isPrecious(text) || usualPlaceOf(text) === "scratch";
  const looksFirst = ({ program, args }: Invocation) =>
    args.some(({ text }) => text === (program === "git" ? "clone" : destination.text));
  return isPrecious(destination.text) && sources.every(isStandIn) && !earlier().some(looksFirst);
}

/** With neither end to look at, the destination is taken as written. */
export function remoteTransfer(effect: TransferEffect, invocation: Invocation): FileEffect {
  const kind = effect.mirrors ? "delete" : replacesPrecious(effect, invocation) ? "overwrite" : "modify";
  return { kind, targets: [effect.destination], recursive: effect.mirrors };
}

function remoteTier({ kind, recursive }: FileEffect, reach: Reach, remote: Remote): Tier | undefined {
  const place = usualPlaceOf(reach.base);
  const gravest = remote.kind === "host" ? "critical" : "high";
  if (place === "scratch" || place === "stream") return undefined;
  if (usualPlaceOf(reach.path) === "disk") return kind === "overwrite" ? "critical" : "medium";
  if (place === "vital" && reach.whole && recursive) return kind === "delete" ? gravest : "high";
  if (kind === "modify" || kind === "move") return undefined;
  if (place !== "system" && looksDisposable(reach)) return undefined;
  if (kind === "delete" && (recursive || reach.sweeps)) return "high";
  if (isPrecious(reach.path) || nameOf(reach.path) === "authorized_keys") return "high";
  if (kind === "overwrite" && isLiveName(hostIn(remote.name)) && /^\/(?:srv|opt|app)\//.test(reach.path)) return "high";
  return place === "system" && remote.kind === "host" && !isLeftover(reach.path) ? "high" : "medium";
}

/** Only the names can be weighed: what is on this disk says nothing about that one. */
export function weighRemote(effect: FileEffect, cwd: string, remote: Remote): Harm[] {
  if (remote.throwaway) return [];
  return effect.targets.flatMap((word) =>
    reachOf(word, cwd, NO_DISK).flatMap((reach) => {
      const tier = remoteTier(effect, reach, remote);
      const what = word.search ? `files under ${reach.base}` : show(word);
      const where = remote.kind === "host" ? "on" : "in the container";
      const reason = `${VERBS[effect.kind]} ${what} ${where} ${remote.name}`.replaceAll(OTHER_HOME, "~");
      return tier ? { tier, reason: reason.replaceAll(UNKNOWN, "…") } : [];
    }),
  );
}
