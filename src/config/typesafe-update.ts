import { Problem } from "../text/problem.ts";
import { readBlock } from "./block.ts";
import { isObject, type JsonObject } from "./json.ts";
import type { JsonEdit } from "./json-edit.ts";
import { type Scope, type Settings, settingsPath, updateSettings } from "./settings.ts";
import { clamp, type NumberKey, RANGES, type Range, TypesafeSchema } from "./typesafe.ts";

function outOfRange(change: JsonObject): string[] {
  return (Object.entries(RANGES) as [NumberKey, Range][])
    .filter(([key, range]) => typeof change[key] === "number" && clamp(change[key], range) !== change[key])
    .map(
      ([key, { min, max, fraction }]) =>
        `typesafe.${key} must be a ${fraction ? "" : "whole "}number from ${min} to ${max}`,
    );
}

/** One edit for each leaf, so that its neighbours and their comments stay. What should be an object and is not goes. */
function editsFor(path: string[], change: unknown, current: unknown): JsonEdit[] {
  if (!isObject(change) || !isObject(current)) return [[path, change]];
  return Object.entries(change).flatMap(([key, value]) => editsFor([...path, key], value, current[key]));
}

/**
 * Writes the keys that `change` names into the `typesafe` block, and gives the file's path. An unknown key, a wrong
 * type or a number out of range is a Problem, and then nothing is written.
 */
export async function updateTypesafe(settings: Settings, change: unknown, scope: Scope = "project"): Promise<string> {
  if (!isObject(change)) throw new Problem("typesafe must be an object");
  const { problems } = readBlock({ path: "", data: { typesafe: change } }, "typesafe", TypesafeSchema);
  const faults = [
    ...problems.map((text) => text.slice(": ".length).replace("is ignored", "is refused")),
    ...outOfRange(change),
  ];
  if (faults.length > 0) throw new Problem(faults.join("\n"));
  const file = [settings.user, settings.project].find((file) => file?.path === settingsPath(settings, scope));
  return updateSettings(settings, scope, editsFor(["typesafe"], change, file?.data.typesafe));
}
