import { readHooks } from "./hooks.ts";
import { strayKeys, unreadableFiles } from "./layout.ts";
import type { Settings } from "./settings.ts";
import { trustProblems } from "./trust.ts";

const READERS = [readHooks];

/** Everything in the settings files that does not count as written, one sentence each, with the file's path. */
export function settingsProblems(settings: Settings): string[] {
  const problems = [
    ...unreadableFiles(settings),
    ...strayKeys(settings).map(({ problem }) => problem),
    ...READERS.flatMap((read) => read(settings).problems),
    ...trustProblems(settings),
  ];
  return [...new Set(problems)];
}
