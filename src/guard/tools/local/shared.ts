// What records in several files have in common. It is kept apart so that loading one of them does not load the others.
import type { Command, Effect, FileEffect, Preparation, Word } from "../kit.ts";
import { deletes, modifies, overwrites } from "../kit.ts";

/** The common places to send what is not wanted. They are turned down here, so that the disk need not be looked at. */
const NO_FILE = /^(?:-|\/dev\/(?:null|stdout|stderr|tty|fd\/\d+))$/;

export function written(targets: readonly Word[], appends = false): FileEffect[] {
  const files = targets.filter(({ text }) => !NO_FILE.test(text));
  return files.length === 0 ? [] : [appends ? modifies(files) : overwrites(files)];
}

export const OUTPUT_FLAG = {
  id: "files.output-flag",
  summary: "A program's output replaces a file as surely as a redirect does.",
};

export const SCAFFOLD = {
  id: "files.scaffold",
  summary: "Told to overwrite or to clear, a generator first empties its folder.",
};

export const emptied = (folder: Word | undefined): Effect[] =>
  folder ? [deletes([{ ...folder, text: `${folder.text}/*`, glob: true }], true)] : [];

export const REMOVES_SOURCES = {
  id: "files.remove-sources",
  summary: "The originals are deleted as soon as they are packed or sent, before anyone has looked at the copy.",
};

export const makesLast = ({ operands }: Command): Preparation[] =>
  operands.slice(-1).map((path) => ({ kind: "create", path }));
