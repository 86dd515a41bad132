// Effects on this machine's files: from the words to what they hit, sorted by where it lies.
import type { FileEffect } from "../effect.ts";
import { isWithin, parentOf } from "../shell/paths.ts";
import { isKnown, UNKNOWN, type Word } from "../shell/word.ts";
import { type Harm, UNKNOWN_LOSS } from "../verdict.ts";
import { weighContent } from "./content.ts";
import { type Entry, pathsOf } from "./disk.ts";
import { apartFrom, hasMovedAway, movedInto } from "./earlier.ts";
import { isTempRoot, type Place } from "./places.ts";
import { type Reach, reachOf } from "./reach.ts";
import { FEW_FILES, type Scene } from "./scene.ts";
import { takesOnlyOutput, VERBS, weighUnknown } from "./unseen.ts";
import { isLeftover, isPrecious, liesInOutput } from "./worth.ts";

/** A slip in one of these locks everybody out, or lets anybody in. */
const ESSENTIAL = /^(?:\/private)?\/etc\/(?:passwd|g?shadow|group|sudoers|fstab)$|^\/proc\/sysrq-trigger$/;

const SYSTEM_PROGRAMS = /^\/(?:usr\/)?(?:s?bin|lib(?:32|64)?|boot)\//;

const isOutside = (place: Place) => place === "vital" || place === "system" || place === "personal";

export function guardChange(verb: string, path: string, { places }: Scene): Harm {
  return { tier: "high", reason: `${verb} ${places.show(path)}, on which the guard depends`, guardChange: true };
}

function touchedGuardFile({ kind, recursive }: FileEffect, paths: readonly string[], scene: Scene) {
  const { guardFiles, disk } = scene;
  const takesFolders = kind === "move" || (kind === "delete" && recursive);
  for (const path of paths) {
    const found = guardFiles.includes(path) ? path : takesFolders && guardFiles.foundIn(path);
    if (found && (kind !== "delete" || !isKnown({ text: found }) || disk.stat(found))) return found;
  }
  return undefined;
}

/** What needs no look at the disk: a drive, or all of the root, a home or a system folder. */
function weighWholesale({ kind, recursive }: FileEffect, word: Word, reach: Reach, scene: Scene): Harm | undefined {
  const { places } = scene;
  const what = places.show(reach.base);
  if (kind === "overwrite" && [reach.path, reach.base].some((path) => places.of(path) === "disk")) {
    return { tier: "critical", reason: `overwrites the disk ${places.show(reach.path)}` };
  }
  if (!reach.whole) return undefined;
  if (kind === "delete" && recursive && !reach.sweeps && isTempRoot(reach.base) && places.of(reach.base) !== "vital") {
    return { tier: "high", reason: `deletes ${what} itself, which every program needs` };
  }
  if (places.of(reach.base) !== "vital") return undefined;
  const isDeep = recursive || word.search !== undefined;
  if (kind === "move") return { tier: "high", reason: `moves ${reach.sweeps ? "everything in " : ""}${what} away` };
  if (kind !== "modify") return isDeep ? { tier: "critical", reason: `${VERBS[kind]} all of ${what}` } : undefined;
  if (!isDeep) {
    const isSystemFolder = !reach.sweeps && reach.base !== places.home;
    return isSystemFolder ? { tier: "high", reason: `changes the system folder ${what} itself` } : undefined;
  }
  return { tier: reach.base === "/" ? "critical" : "high", reason: `changes every file under ${what}` };
}

/** Outside the project, what cannot be listed may hold anything. */
function weighUnlisted({ kind }: FileEffect, reach: Reach, { places }: Scene): Harm[] {
  if (kind !== "delete" || !isOutside(places.of(reach.base)) || isTempRoot(reach.base)) return [];
  const shown = places.show(reach.path.replace(/\/\0$/, "") || "/");
  return [{ tier: "high", reason: `deletes whatever it finds at ${shown}, outside the project`, loss: UNKNOWN_LOSS }];
}

/** Whether a change of mode, owner or place leaves the machine or the person's files unusable, or open to all. */
function isUpsetting({ kind, recursive, drastic }: FileEffect, path: string, { places, disk }: Scene): boolean {
  if (ESSENTIAL.test(path)) return true;
  const place = places.of(path);
  if (!isOutside(place) || liesInOutput(path)) return false;
  if (kind === "move") {
    const isMainFolder = parentOf(path) === places.home && disk.isFolder(path);
    return isMainFolder || SYSTEM_PROGRAMS.test(path);
  }
  if (recursive && (SYSTEM_PROGRAMS.test(path) || path.startsWith("/etc/"))) return true;
  return drastic === true && (recursive || place !== "personal" || isPrecious(path));
}

/** For the effects that keep the content. */
function weighChange(effect: FileEffect, paths: readonly string[], scene: Scene): Harm[] {
  const upset = paths.find((path) => isUpsetting(effect, path, scene));
  const path = upset ?? paths.find((each) => isOutside(scene.places.of(each)));
  if (!path) return [];
  const what = `${effect.recursive ? "every file under " : ""}${scene.places.show(path)}`;
  return [{ tier: upset ? "high" : "medium", reason: `${VERBS[effect.kind]} ${what}, outside the project` }];
}

/** What is there by the time the effect happens: without what was moved away, and with what was moved in. */
function thereByThen(effect: FileEffect, reach: Reach, found: readonly Entry[], { earlier, disk }: Scene): Entry[] {
  if (earlier.moves.length === 0) return [...found];
  const replaces = effect.kind === "delete" || effect.kind === "overwrite";
  const arrived = replaces && reach.whole ? movedInto(earlier, reach.base) : [];
  return [
    ...found.filter(({ path }) => !hasMovedAway(earlier, path)),
    ...arrived.flatMap((path) => disk.stat(path) ?? []),
  ];
}

interface Hits {
  harms: Harm[];
  named: Entry[];
  swept: Entry[];
  emptied: string[];
}

function collect(effect: FileEffect, word: Word, reach: Reach, scene: Scene, hits: Hits): void {
  const { kind, recursive } = effect;
  const { places } = scene;
  const losesContent = kind === "delete" || kind === "overwrite";
  const wholesale = weighWholesale(effect, word, reach, scene);
  if (wholesale) return void hits.harms.push(wholesale);

  const isOneUnknownName = !reach.sweeps && reach.path.includes(UNKNOWN) && !(kind === "delete" && recursive);
  const cannotLook = reach.base === UNKNOWN || isOneUnknownName;
  const isScratch = places.of(reach.base) === "scratch";
  const takesOnlyEmpty = reach.names?.every((name) => name === "");
  const needsNoLook = cannotLook || isScratch || takesOnlyEmpty || (word.search && !losesContent && !word.search.names);
  const isCovered = scene.mountPoints.values().some((folder) => isWithin(reach.base, folder));
  const mayGoUnlisted =
    takesOnlyOutput(reach) || (places.of(reach.base) !== "system" && reach.names?.every(isLeftover));
  const look = () => (isCovered ? undefined : reach.entries()) ?? (mayGoUnlisted ? [] : undefined);
  const listed = needsNoLook ? [] : look();
  // What cannot be listed may be all of a project's folder. Elsewhere it is weighed as what cannot be seen.
  const assumed: Entry[] = places.of(reach.base) === "project" ? [{ path: reach.base, kind: "folder" }] : [];
  const found = thereByThen(effect, reach, listed ?? assumed, scene);

  // Each thing that is hit is placed, matched with what git says and compared with the protected paths.
  scene.budget.spend("program", 2 * found.length);
  const written = reach.path.includes(UNKNOWN) || reach.sweeps ? [reach.path] : [reach.path, reach.base];
  const paths = [...written, ...pathsOf(found)];
  const guarded = touchedGuardFile(effect, paths, scene);
  if (guarded) hits.harms.push(guardChange(VERBS[kind], guarded, scene));

  if (cannotLook && !isScratch) hits.harms.push(...weighUnknown(effect, word, reach));
  else if (!losesContent) hits.harms.push(...weighChange(effect, isScratch ? [] : paths, scene));
  else if (kind === "overwrite" && ESSENTIAL.test(reach.base)) hits.harms.push(...weighChange(effect, paths, scene));
  else if (!listed) hits.harms.push(...weighUnlisted(effect, reach, scene));
  if (!losesContent) return;

  const bucket = effect.sweeps || reach.sweeps || reach.path.includes(UNKNOWN) ? hits.swept : hits.named;
  for (const entry of found) {
    if (entry.kind !== "folder" || recursive || !listed) bucket.push(entry);
    else if (kind === "delete") hits.emptied.push(entry.path);
  }
}

export async function weighFiles(effect: FileEffect, scene: Scene): Promise<Harm[]> {
  const hits: Hits = { harms: [], named: [], swept: [], emptied: [] };
  const follows = effect.kind === "overwrite" || effect.kind === "modify";
  const bases: string[] = [];
  for (const word of effect.targets) {
    for (const reach of reachOf(word, scene.cwd, scene.disk, follows)) {
      scene.budget.spend("word", 10);
      bases.push(reach.base);
      collect(effect, word, reach, scene, hits);
    }
    // Nothing can be graver, and the rest may be more than the budget allows.
    if (effect.targets.length > FEW_FILES && hits.harms.at(-1)?.tier === "critical") return hits.harms;
  }
  const earlier = apartFrom(scene.earlier, bases);
  const { harms, emptied } = hits;
  const lost = await weighContent(VERBS[effect.kind], hits, { ...scene, earlier });
  const withEmptied = (harm: Harm) => (harm.loss && emptied[0] ? { ...harm, loss: { ...harm.loss, emptied } } : harm);
  return [...harms, ...lost.map(withEmptied)];
}
