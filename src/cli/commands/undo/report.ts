import { relative } from "node:path";
import { readHooks } from "../../../config/hooks.ts";
import type { Settings } from "../../../config/settings.ts";
import { count } from "../../../text/phrases.ts";
import { oneLine } from "../../../text/printable.ts";
import { localTime } from "../../../text/time.ts";
import type { Copy } from "../../../undo/copies.ts";
import { changesAnything, type FileStep, type Restoration } from "../../../undo/restore.ts";
import { inform, print, printTable } from "../../output.ts";

/** "2026-12-25 19:30", in the local time zone. */
export function timeOf({ savedAt }: Copy): string {
  return localTime(savedAt).slice(0, -":00".length);
}

export function contentsOf({ files, refs, whole }: Copy): string {
  const parts = [
    (files > 0 || refs === 0) && count(files, "file"),
    refs > 0 && count(refs, "ref"),
    !whole && "partial",
  ];
  return parts.filter(Boolean).join(", ");
}

/** Relative to the current folder where it lies under it. */
export function shownPath(path: string): string {
  const near = relative(process.cwd(), path) || ".";
  return oneLine(near.startsWith("../") || near === ".." ? path : near);
}

export function hintIfOff(settings: Settings): void {
  if (!readHooks(settings).value.undo)
    inform("No copies are being made: hooks.undo is off. `vf install` switches it on.");
}

export function printCopy(copy: Copy, commandWidth = 200): void {
  print(`Copy ${copy.id} (${contentsOf(copy)}), made ${timeOf(copy)} in ${oneLine(copy.project)}`);
  print(`before: ${oneLine(copy.command, commandWidth)}`);
  if (!copy.whole) print(`It is partial: ${oneLine(copy.shortfalls.join("; "))}.`);
}

function rowOf({ action, path, type, reason }: FileStep): string[] {
  return [`  ${action}`, `${shownPath(path)}${type === "folder" ? "/" : ""}${reason ? `: ${oneLine(reason)}` : ""}`];
}

/** What changes, with whatever is blocked first. Without a limit, also what stays the same. */
export function printSteps(restoration: Restoration, limit?: number): void {
  const { copy, files, git } = restoration;
  const isListed = ({ action }: { action: string }) => limit === undefined || action !== "same";
  const fileRows = files
    .filter(isListed)
    .sort((a, b) => Number(b.action === "blocked") - Number(a.action === "blocked"))
    .map(rowOf);
  const gitRows = git
    .filter(isListed)
    .map(({ action, what, detail }) => [`  ${action}`, oneLine(detail ? `${what}: ${detail}` : what)]);
  print();
  printTable([...gitRows, ...fileRows.slice(0, limit)]);
  if (limit && fileRows.length > limit) print(`  and ${fileRows.length - limit} more. See: vf undo show ${copy.id}`);
  if (!changesAnything(restoration)) print("Nothing to restore: everything in this copy is as it was.");
}
