// The worth of files and folders that are there, and whose content would be gone.
import { listOf } from "../../text/phrases.ts";
import { isWithin, parentOf } from "../shell/paths.ts";
import type { Harm, Loss, Tier } from "../verdict.ts";
import { type Entry, pathsOf } from "./disk.ts";
import { FEW_FILES, type Scene } from "./scene.ts";
import { countFiles, describeUnsaved, filesIn, isOutput, type Survey, survey } from "./unsaved.ts";
import { isLeftover, isPrecious } from "./worth.ts";

/** How an entry is weighed. */
type Lot =
  | "nothing"
  /** In the project, or a single file of another repository: git may hold it. */
  | "chosen"
  | "swept"
  | "history"
  /** Worth a line in the log, no more. */
  | "small"
  | "outside"
  | "vital";

/** In .git, what a stuck command leaves behind or what is easily set up again. */
const GIT_TRIVIA =
  /\/\.git\/(?:.*\.lock$|[A-Z_]+_(?:HEAD|MSG|MODE|EDITMSG)$|gc\.\w+$|(?:hooks|info|rebase-merge|rebase-apply|sequencer|rr-cache)(?:\/|$))/;

function lotOutside(entry: Entry, isNamed: boolean, scene: Scene): Lot {
  const { path, kind } = entry;
  const { places, disk, earlier } = scene;
  const top = places.repositoryOf(parentOf(path));
  const repository = top === places.home ? undefined : top;
  // A manifest that has strayed into the home folder does not make ~/build or ~/bin its output.
  const goesByUsage = kind !== "folder" || parentOf(path) !== places.home;
  if (isOutput(entry, places.topOf(path), goesByUsage, scene)) return repository ? "swept" : "nothing";
  if (kind === "folder") return filesIn(entry, undefined, scene) === 0 ? "nothing" : "outside";
  if (!isNamed) return isLeftover(path) && places.of(path) !== "system" ? "small" : "outside";
  if (kind === "file" && disk.stat(path)?.size === 0) return "nothing";
  if (kind !== "file" || isLeftover(path) || earlier.copied.includes(path)) return "small";
  return repository && places.of(path) !== "system" ? "chosen" : "outside";
}

function lotOf(entry: Entry, isNamed: boolean, scene: Scene): Lot {
  const { path, kind } = entry;
  const { places, disk } = scene;
  const place = places.of(path);
  if (place === "scratch" || place === "stream" || kind === "special") return "nothing";
  if (place === "vital" && kind === "folder") return "vital";
  if (place === "agent") return "small";
  const isMarked = () => isOutput(entry, places.topOf(path), false, scene);
  if (/\/\.git(?:\/|$)/.test(path)) return GIT_TRIVIA.test(path) || isMarked() ? "nothing" : "history";
  if (place !== "project") return lotOutside(entry, isNamed, scene);
  if (kind !== "folder" && isLeftover(path)) return "nothing";
  if (kind === "folder" && places.projects.some((root) => isWithin(root, path) && disk.stat(`${root}/.git`)))
    return "history";
  if (!isNamed || kind === "folder") return "swept";
  return (kind === "file" && disk.stat(path)?.size === 0) || isMarked() ? "nothing" : "chosen";
}

function lossOf({ unsaved, expendable }: Survey, targets: readonly Entry[]): Loss {
  return { paths: pathsOf(unsaved), surroundings: pathsOf(targets), expendable, complete: true };
}

async function weighChosen(verb: string, files: Entry[], scene: Scene): Promise<Harm[]> {
  const { places, earlier, listsAll } = scene;
  const isDear = ({ path }: { path: string }) => isPrecious(path) && !earlier.copied.includes(path);
  const names = listOf(pathsOf(files).map(places.show));
  if (!listsAll && !files.some(isDear)) return [{ tier: "medium", reason: `${verb} ${names}` }];
  const found = await survey(files, scene);
  const { unsaved } = found;
  const dear = pathsOf(unsaved.filter(isDear)).map(places.show);
  const loss = unsaved.length > 0 ? { loss: lossOf(found, files) } : {};
  if (dear.length === 0) return [{ tier: "medium", reason: `${verb} ${names}`, ...loss }];
  return [{ tier: "high", reason: `${verb} ${listOf(dear)}, whose secrets or data are not in git`, ...loss }];
}

async function weighSwept(verb: string, targets: Entry[], scene: Scene): Promise<Harm[]> {
  const found = await survey(targets, scene);
  const { unsaved, someHeld } = found;
  if (unsaved.length > 0) {
    return [{ tier: "high", reason: `${verb} ${describeUnsaved(unsaved, scene)}`, loss: lossOf(found, targets) }];
  }
  const names = listOf(pathsOf(targets).map(scene.places.show));
  return someHeld ? [{ tier: "medium", reason: `${verb} ${names}, which git holds` }] : [];
}

function weighLot(verb: string, lot: Lot, entries: Entry[], scene: Scene): Harm[] | Promise<Harm[]> {
  const harm = (tier: Tier, what: string): Harm[] => [
    {
      tier,
      reason: `${verb} ${listOf(pathsOf(entries).map(scene.places.show))}${what}`,
      loss: { paths: pathsOf(entries), complete: true },
    },
  ];
  switch (lot) {
    case "nothing":
      return [];
    case "chosen":
      return weighChosen(verb, entries, scene);
    case "swept":
      return weighSwept(verb, entries, scene);
    case "history":
      return harm("high", ", and so the repository's history, branches and stashes");
    case "small":
      return harm("medium", "");
    case "vital":
      return harm("critical", ", with all that is in it");
    case "outside": {
      const files = entries.reduce((sum, entry) => sum + filesIn(entry, undefined, scene), 0);
      return harm("high", `: ${countFiles(files)} outside the project`);
    }
  }
}

/** `named` are spelt out one by one; `swept` are found by a pattern or a search. */
export async function weighContent(
  verb: string,
  { named, swept }: { named: Entry[]; swept: Entry[] },
  scene: Scene,
): Promise<Harm[]> {
  const chosen = new Set(named.length <= FEW_FILES ? named : []);
  const distinct = new Map([...named, ...swept].map((entry) => [entry.path, entry]));
  const lots = Map.groupBy(distinct.values(), (entry) => lotOf(entry, chosen.has(entry), scene));
  return (await Promise.all([...lots].map(([lot, entries]) => weighLot(verb, lot, entries, scene)))).flat();
}
