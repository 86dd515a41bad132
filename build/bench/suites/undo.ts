import { execSync } from "node:child_process";
import { existsSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { saveCopy } from "../../../src/undo/save.ts";
import { hookCall, interleave, ORDINARY_COMMAND, type Place, ratio, type Subject, type Suite } from "../measure.ts";

const settings = (undo: boolean) => ({ ".vibeflow/SETTINGS.json": { hooks: { undo } } });
const storeOf = ({ home }: Place) => join(home, ".vibeflow/undo");
const remove = (path: string) => rmSync(path, { recursive: true, force: true });

const THOUSAND_FILES = Object.fromEntries(
  Array.from({ length: 1000 }, (_, index) => [`project/work/${index % 20}/${index}.txt`, `${index} `.repeat(400)]),
);

/** The store is emptied before each run, or the hook would only renew the copy from the run before. */
function savingThousand(place: Place): Subject {
  const call = hookCall(place, "rm -rf work", { asks: true });
  return { ...call, before: () => remove(storeOf(place)), accept: (_, stdout) => stdout.includes("whole copy") };
}

function overwriting(place: Place): Subject {
  let round = 0;
  const before = () => writeFileSync(join(place.cwd, "notes.md"), `draft ${round++}`);
  return { ...hookCall(place, "echo new > notes.md"), before };
}

/** The hook must ask git before it knows that this call loses nothing. */
function overwritingCommitted(place: Place): Subject {
  writeFileSync(join(place.cwd, "saved.md"), "saved");
  const script =
    "git init -q && git add saved.md && git -c user.name=bench -c user.email=bench@example.com commit -qm saved";
  execSync(script, { cwd: place.cwd, env: place.env });
  return hookCall(place, "echo new > saved.md");
}

function fillStore(place: Place, copies: number): void {
  const store = { folder: storeOf(place), maxDays: 1, maxBytes: Infinity, maxCopies: copies, now: Date.now };
  const paths = [join(place.home, ".vibeflow/SETTINGS.json")];
  for (let index = 0; index < copies; index++) {
    saveCopy(store, { project: place.cwd, command: `rm ${index}`, paths, rank: "routine", deadline: Infinity });
  }
}

export const suite: Suite = async ({ place }) => {
  const off = place({ ...settings(false), ...THOUSAND_FILES });
  const on = place({ ...settings(true), ...THOUSAND_FILES });
  const ordinary = await interleave({ off: hookCall(off, ORDINARY_COMMAND), on: hookCall(on, ORDINARY_COMMAND) });
  if (existsSync(storeOf(on))) throw new Error("a call that loses nothing touched the store");

  const target = join(on.home, "copied");
  const cp = { argv: ["cp", "-a", "work", target], cwd: on.cwd, env: on.env, before: () => remove(target) };
  const asking = hookCall(off, "rm -rf work", { asks: true });
  const thousand = await interleave({ off: asking, on: savingThousand(on), cp }, 30);

  const [fresh, full] = [place(settings(true)), place(settings(true))];
  fillStore(full, 500);
  const one = await interleave({ off: overwriting(off), fresh: overwriting(fresh), full: overwriting(full) }, 50);
  if (!existsSync(storeOf(fresh))) throw new Error("an overwrite made no copy");

  const inGit = (undo: boolean) => overwritingCommitted(place(settings(undo)));
  const held = await interleave({ off: inGit(false), on: inGit(true) }, 50);

  const saving = { ms: thousand.on.ms - thousand.off.ms };
  return [
    ratio("a call that loses nothing: undo on / off", ordinary.on, ordinary.off, { atMost: 1.05 }),
    ratio("saving 1,000 small files, past the hook's own time / cp -a", saving, thousand.cp, { atMost: 2 }),
    ratio("overwriting a file that git holds: undo on / off", held.on, held.off),
    ratio("overwriting one file: undo on / off", one.fresh, one.off),
    ratio("overwriting one file: 500 copies in the store / a new store", one.full, one.fresh, { atMost: 1.3 }),
  ];
};
