import { UNKNOWN } from "../../shell/word.ts";
import type { Operation } from "./machine.ts";
import { fieldOf, moduleNamed, variable } from "./names.ts";
import type { Value } from "./value.ts";
import {
  concatenate,
  isUnknown,
  itemsOf,
  joinPath,
  list,
  narrow,
  parentOf,
  sliceOf,
  spread,
  testOn,
  text,
  unknown,
} from "./value.ts";

const EVERYTHING = text("*", true);

export const same: Operation = ({ args }) => args[0];

export const listed: Operation = ({ args: [value] }) => (value?.isMapping ? unknown() : value);

export const attribute: Operation = ({ machine, args: [owner, name] }) =>
  owner && name && fieldOf(owner, name.text, machine);

export const decoded: Operation = () => ({ text: UNKNOWN, origin: { kind: "decoded", name: "" } });

export const buffer: Operation = (call) =>
  (/^(?:base64|hex)/.test(call.args[1]?.text ?? "") ? decoded : sameContent)(call);

export const sameContent: Operation = ({ args: [value] }) => ({ text: UNKNOWN, origin: value?.origin });

export const parsedData: Operation = ({ args: [value] }) => ({ text: UNKNOWN, origin: value?.origin, isMapping: true });

export const importModule: Operation = ({ machine, args: [specifier = unknown()] }) => {
  if (specifier.text.endsWith(".json")) machine.filesRead.add(specifier.text);
  return moduleNamed(specifier.text, machine);
};

export const joinParts: Operation = ({ machine, args }) =>
  joinPath(args.length > 0 ? spread(args) : [text(".")], machine.language === "python");

export const resolveParts: Operation = ({ args }) => joinPath([text("."), ...args]);

export const parent: Operation = ({ args: [path] }) => path && parentOf(path);

/** `new URL("../dist", import.meta.url)`. */
export const url: Operation = ({ args: [path, base] }) => (path && base ? joinPath([parentOf(base), path]) : path);

export const expandPath: Operation = ({ machine, args: [path, base] }) => {
  if (!path) return undefined;
  const expanded = path.text.replace(/^~(?=\/|$)|\$\{?(\w+)\}?/g, (_, name) =>
    machine.context.variable(name ?? "HOME"),
  );
  return base ? joinPath([base, text(expanded, path.glob)]) : text(expanded, path.glob);
};

export function folder(name: "HOME" | "PWD" | "TMPDIR"): Operation {
  return ({ machine }) => text(machine.context.variable(name));
}

/** A new folder or file, which holds nothing of value wherever it is made. */
export const temporary: Operation = ({ machine, args }) => {
  const path = text(`${machine.context.variable("TMPDIR")}/tmp.XXXXXX`);
  args.at(-1)?.call?.([path]);
  return path;
};

export const temporaryPair: Operation = (call) => list([unknown(), temporary(call) ?? unknown()]);

export const environmentVariable: Operation = ({ machine, args: [name, fallback] }) => {
  if (!name) return variable("", machine);
  if (isUnknown(name)) return undefined;
  const value = variable(name.text, machine);
  return isUnknown(value) && fallback ? { ...fallback, origin: value.origin } : value;
};

export const matches: Operation = ({ args }) => {
  const found = list(spread(args.slice(0, 1)).map((pattern) => text(pattern.text, true)));
  args.at(-1)?.call?.(itemsOf(found));
  return found;
};

export const entryNames: Operation = () => list([{ ...EVERYTHING }]);

export const entryPaths: Operation = ({ args: [path = text(".")] }) => list([joinPath([path, EVERYTHING])]);

export function matchesUnder(depth: string): Operation {
  return ({ args: [path = unknown(), pattern = EVERYTHING] }) =>
    list([joinPath([path, text(depth + pattern.text, true)])]);
}

export const walk: Operation = ({ args: [path = unknown()] }) =>
  list([list([joinPath([path, text("**", true)]), list([{ ...EVERYTHING }]), list([{ ...EVERYTHING }])])]);

export const format: Operation = ({ args: [template, ...values], options }) => {
  let next = 0;
  const filled = template?.text.replace(/%[sd]|\{(\w*)\}/g, (_, key) => {
    const value = key ? (options.get(key) ?? values[Number(key)]) : values[next++];
    return value?.text.slice(0, 1024) ?? UNKNOWN;
  });
  return { ...concatenate(values), text: text(filled ?? UNKNOWN).text };
};

/** `" ".join(list)`, `list.join(" ")`, and Ruby's `path.join("x")`. */
export const join: Operation = ({ args: [first = unknown(), second = text("")] }) => {
  if (first.items) return concatenate(first.items, second.text);
  return second.items ? concatenate(second.items, first.text) : joinPath([first, second]);
};

export const splitText: Operation = ({ args: [whole = unknown(), separator] }) => {
  if (isUnknown(whole)) return { text: UNKNOWN, origin: separator?.text === "=" ? undefined : whole.origin };
  return list(whole.text.split(separator?.text ?? /\s+/, 300).map((piece) => text(piece)));
};

export const slice: Operation = ({ args: [whole, start, end] }) => whole && sliceOf(whole, start?.text, end?.text);

export const shift: Operation = ({ args: [whole] }) => whole?.items?.shift();

export const append: Operation = ({ args: [whole, ...added] }) => {
  if (whole?.items) whole.items = list([...whole.items, ...spread(added)]).items;
  return undefined;
};

export function affixTest(fill: (affix: string) => string): Operation {
  return ({ args: [name, affix] }) => name && affix && testOn(name, affix, fill);
}

export const settled: Operation = ({ args: [value, callback] }) => value && callback?.call?.([value]);

/** Calls the function among the arguments on each item of the list among them. */
function overItems(keep: (item: Value, result: Value) => Value): Operation {
  return ({ args }) => {
    const callback = args.find(({ call }) => call);
    const lists = args.filter((value) => value !== callback);
    const items = lists.length === 1 ? itemsOf(lists[0] ?? unknown()) : spread(lists);
    return list(items.map((item) => ({ ...item })).map((item) => keep(item, callback?.call?.([item]) ?? unknown())));
  };
}

export const map = overItems((_, result) => result);

export const filter = overItems((item, result) => {
  narrow(result);
  return item;
});
