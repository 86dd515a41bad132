import type { Function as FunctionNode } from "unbash";
import type { Env } from "../../config/paths.ts";
import type { Remote } from "./invocation.ts";
import { fromNative } from "./paths.ts";
import { joinWords, UNKNOWN, type Word } from "./word.ts";

/** Every value is a list, as an array's is. Undefined when the command has not set it. */
export type Value = Word[] | undefined;

/** Where a shell is. */
export interface Folder {
  cwd: string;
  /** Where it still is if the last `cd`, to a folder that is not there, fails. */
  cwdIfCdFails?: string;
  /** What `popd` returns to. */
  pushed?: { cwd: string; below: Folder["pushed"] };
}

/** What a shell remembers from one command to the next. After a branch, each thing has every value that it may have. */
export interface Scope extends Folder {
  elsewhere: readonly Folder[];
  variables: Map<string, readonly Value[]>;
  functions: ReadonlyMap<string, readonly (FunctionNode | undefined)[]>;
  exported: Readonly<Record<string, Word>>;
  /** `$0`, `$1`, ...; undefined when even their number is unknown. */
  positional: Word[] | undefined;
  /** `$_`. */
  lastArgument?: Word;
  /** Inside a function: the values that its local variables hide. */
  hidden?: Map<string, readonly Value[] | undefined>;
  /** `set -e` is on. */
  stopsOnError: boolean;
  /** It has met `exit`, `return`, `break` or `continue`. */
  left: boolean;
  remote: Remote | undefined;
  via: readonly string[];
  /** The word that the text being run came from. It explains the unknown stretches in that text. */
  origin?: Word;
}

/** With more possible values than this, a variable or the folder is unknown. */
const MAX_VALUES = 8;
const MAX_EXPORTED = 256;

export function newScope(start: Pick<Scope, "cwd" | "exported" | "positional" | "remote" | "via">): Scope {
  const variables = new Map(Object.entries(start.exported).map(([name, word]) => [name, [[word]]]));
  return { ...start, elsewhere: [], variables, functions: new Map(), stopsOnError: false, left: false };
}

/** A subshell or a branch, whose changes stay its own. */
export function fork(scope: Scope): Scope {
  return { ...scope, variables: new Map(scope.variables) };
}

/** A variable that still has several possible values is unknown, and may come from wherever any of them does. */
export function lookUp({ variables }: Scope, name: string): Value {
  const values = variables.get(name) ?? [];
  if (values.length < 2) return values[0];
  const words = values.flatMap((value) => value?.slice(0, 1) ?? unknownVariable(name));
  const { from, variables: names } = joinWords(words);
  return [{ text: UNKNOWN, from, variables: names }];
}

export function assign(scope: Scope, name: string, value: Word[], { exported = false } = {}): void {
  scope.variables.set(name, [value]);
  if (Object.hasOwn(scope.exported, name) || (exported && Object.keys(scope.exported).length < MAX_EXPORTED)) {
    scope.exported = { ...scope.exported, [name]: value[0] ?? { text: "" } };
  }
}

/** Places, which the agent's shell surely shares with the hook. Any other variable may differ, or be a secret. */
const SHARED =
  /^(HOME|USER|USERPROFILE|(LOCAL)?APPDATA|TMPDIR|TE?MP|RUNNER_TEMP|XDG_\w+_(HOME|DIR)|CLAUDE_PROJECT_DIR|VF_USER_VIBEFLOW_ROOT)$/;

const BLANKS = " \t\n";

/** The home folder of another machine, or of a user without one here. */
export const OTHER_HOME = "/home/~";

export function homeOf(scope: Scope, env: Env): string {
  const home = lookUp(scope, "HOME")?.[0]?.text || (scope.remote ? undefined : env.HOME || env.USERPROFILE);
  return home ? fromNative(home) : OTHER_HOME;
}

/** The value of `$name`, or undefined when the command does not set it and nothing else tells. */
export function variableValue(name: string, scope: Scope, env: Env): Word[] | undefined {
  const { positional } = scope;
  if (name === "@" || name === "*") return positional?.slice(1);
  if (name === "#") return positional && [{ text: String(positional.length - 1) }];
  if (/^\d+$/.test(name)) return positional && [positional[Number(name)] ?? { text: "" }];
  if (name === "PWD") return [{ text: scope.cwd }];
  if (name === "_") return scope.lastArgument && [scope.lastArgument];
  const set = lookUp(scope, name);
  if (set) return set;
  if (name === "IFS") return [{ text: BLANKS }];
  if (name === "HOME") return [{ text: homeOf(scope, env) }];
  const inherited = !scope.remote && SHARED.test(name) ? env[name] : undefined;
  return inherited ? [{ text: fromNative(inherited) }] : undefined;
}

/** Where `$IFS` splits a value. Undefined if that is not known. */
export function separatorsOf(scope: Scope): RegExp | undefined {
  const characters = lookUp(scope, "IFS")?.[0]?.text ?? BLANKS;
  if (characters === BLANKS) return /[ \t\n]+/;
  return characters.includes(UNKNOWN) ? undefined : new RegExp(`[${RegExp.escape(characters.slice(0, 64))}]+`);
}

export const unknownVariable = (name: string): Word => ({ text: UNKNOWN, variables: [name] });

function distinct<T>(items: readonly T[], keyOf: (item: T) => unknown): T[] {
  return [...new Map([...new Set(items)].map((item) => [keyOf(item), item])).values()];
}

export function foldersOf({ cwd, cwdIfCdFails, pushed, elsewhere }: Scope): Folder[] {
  return [{ cwd, cwdIfCdFails, pushed }, ...elsewhere];
}

/** Puts the shell in any one of `folders`. */
export function placeIn(scope: Scope, folders: readonly Folder[]): void {
  const all =
    folders.length === 1
      ? folders
      : distinct(folders, ({ cwd, cwdIfCdFails, pushed }) => `${cwd}\n${cwdIfCdFails}\n${pushed?.cwd}`);
  const [first, ...elsewhere] = all.length > MAX_VALUES ? [...all.slice(0, MAX_VALUES - 1), { cwd: UNKNOWN }] : all;
  Object.assign(scope, { cwdIfCdFails: undefined, pushed: undefined }, first, { elsewhere });
}

/** For each name, what any of `maps` has for it. */
function pooled<T>(
  maps: readonly ReadonlyMap<string, readonly (T | undefined)[]>[],
  reduce: (possible: (T | undefined)[]) => (T | undefined)[],
): Map<string, readonly (T | undefined)[]> {
  const pool = new Map<string, readonly (T | undefined)[]>();
  for (const name of new Set(maps.flatMap((map) => [...map.keys()]))) {
    const [first, ...others] = new Set(maps.map((map) => map.get(name)));
    pool.set(name, first && others.length === 0 ? first : reduce([first, ...others].flatMap((each) => each ?? [each])));
  }
  return pool;
}

function fewValues(values: Value[]): Value[] {
  const all = distinct(values, (words) => words?.map(({ text }) => text).join("\n"));
  return all.length > MAX_VALUES ? [...all.slice(0, MAX_VALUES - 1), [{ text: UNKNOWN }]] : all;
}

/** Continues `scope` as any one of `branches`. */
export function merge(scope: Scope, branches: readonly Scope[]): void {
  const [first = scope] = branches;
  const agree = (key: keyof Scope) => branches.every((branch) => branch[key] === first[key]);
  const maps = branches.map(({ variables }) => variables);
  const functions = agree("functions") ? [] : branches.map((branch) => branch.functions);
  const exported: Record<string, Word> = {};
  for (const [name, word] of agree("exported") ? [] : branches.flatMap((branch) => Object.entries(branch.exported))) {
    exported[name] = Object.hasOwn(exported, name) && exported[name]?.text !== word.text ? { text: UNKNOWN } : word;
  }
  placeIn(scope, branches.flatMap(foldersOf));
  Object.assign(scope, {
    variables: branches.length === 1 ? new Map(first.variables) : pooled(maps, fewValues),
    functions: agree("functions") ? first.functions : pooled(functions, (nodes) => [...new Set(nodes)]),
    exported: agree("exported") ? first.exported : exported,
    positional: agree("positional") ? first.positional : undefined,
    lastArgument: agree("lastArgument") ? first.lastArgument : undefined,
    stopsOnError: branches.every(({ stopsOnError }) => stopsOnError),
    left: first.left,
  });
}
