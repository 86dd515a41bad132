import { applyEdits, createScanner, type JSONPath, modify, type Node, parseTree } from "jsonc-parser";
import { rewriteFile, writeAtomic } from "../state/atomic-write.ts";
import { readText } from "../state/read-text.ts";
import { Problem } from "../text/problem.ts";
import { parseJsonObject } from "./json-file.ts";

/** Sets the value at a path of keys; undefined removes it, and a last key of -1 appends to a list. */
export type JsonEdit = readonly [path: JSONPath, value: unknown];

function valuesOf({ type, children = [] }: Node, key: string | number): Node[] {
  if (type === "array") return children.filter((_, index) => index === key);
  return children.flatMap(({ children: [name, value] = [] }) => (value && name?.value === key ? [value] : []));
}

/** Of two equal keys it takes the last, as a reader does. */
function nodeAt(text: string, path: JSONPath): Node | undefined {
  return path.reduce<Node | undefined>((node, key) => node && valuesOf(node, key).at(-1), parseTree(text));
}

/** `text` without the comma that follows `node`, if one does. */
function withoutCommaAfter(text: string, { offset, length }: Node): string {
  const scanner = createScanner(text, true);
  scanner.setPosition(offset + length);
  scanner.scan();
  const at = scanner.getTokenOffset();
  return text[at] === "," ? text.slice(0, at) + text.slice(at + 1) : text;
}

/** jsonc-parser's own removal garbles a list that closes right after its last item, and takes comments nearby. */
function without(text: string, path: JSONPath): string {
  const value = nodeAt(text, path);
  const item = value?.parent?.type === "property" ? value.parent : value;
  if (!item?.parent) return text;
  const { offset: opening, children = [] } = item.parent;
  const previous = children[children.indexOf(item) - 1];
  const cut = withoutCommaAfter(text, item);
  const after = cut.slice(item.offset + item.length);
  const head = text.slice(0, item.offset);
  const before = cut === text && previous ? withoutCommaAfter(head, previous) : head;
  const [start, rest] = [before.trimEnd(), after.trimStart()];
  if (start.length === opening + 1) return (/^[\]}]/.test(rest) ? start : before) + rest;
  // Without its line break, a comment would swallow what follows the item.
  const needsBreak = /\/\/.*$/.test(start) && !/^[ \t]*[\r\n]/.test(after);
  return (needsBreak ? before : start) + after;
}

/** `text` with the edits made and everything else, comments included, as it was. */
export function editJsonText(text: string, edits: readonly JsonEdit[]): string {
  const indent = /^[ \t]+(?=")/m.exec(text)?.[0] ?? "  ";
  const formattingOptions = { insertSpaces: indent[0] === " ", tabSize: indent.length };
  return edits.reduce(
    (edited, [path, value]) =>
      value === undefined
        ? without(edited, path)
        : applyEdits(edited, modify(edited, path, value, { formattingOptions })),
    text.trim() === "" ? "{}\n" : text,
  );
}

/** jsonc-parser sets the first of two equal keys, which no reader would see. */
function refuseRepeatedKey(text: string, keys: JSONPath, path: string): void {
  for (const [depth, key] of keys.entries()) {
    const parent = nodeAt(text, keys.slice(0, depth));
    if (parent && valuesOf(parent, key).length > 1) {
      throw new Problem(`${path} has the key "${keys.slice(0, depth + 1).join(".")}" twice; merge them`);
    }
  }
}

/** Edits a person's file in place, through a symlink and keeping its mode. One that does not parse is left alone. */
export function editJsonFile(path: string, edits: readonly JsonEdit[], newFileMode = 0o644): void {
  const text = readText(path);
  parseJsonObject(text ?? "", path);
  for (const [keys] of edits) refuseRepeatedKey(text ?? "", keys, path);
  const edited = editJsonText(text ?? "", edits);
  parseJsonObject(edited, path);
  if (text === undefined) writeAtomic(path, edited, { mode: newFileMode });
  else if (edited !== text) rewriteFile(path, edited);
}
