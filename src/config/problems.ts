import { readBrain } from "./brain.ts";
import { readHooks } from "./hooks.ts";
import { misplacedBlocks, strayKeys, unreadableFiles } from "./layout.ts";
import type { Settings } from "./settings.ts";
import { trustProblems } from "./trust.ts";
import { readTypesafe } from "./typesafe.ts";
import { readWorkflow } from "./workflow.ts";

const READERS = [readHooks, readTypesafe, readBrain, readWorkflow];

/** Everything in the settings files that does not count as written, one sentence each, with the file's path. */
export function settingsProblems(settings: Settings): string[] {
  const problems = [
    ...unreadableFiles(settings),
    ...strayKeys(settings).map(({ problem }) => problem),
    ...misplacedBlocks(settings),
    ...READERS.flatMap((read) => read(settings).problems),
    ...trustProblems(settings),
  ];
  return [...new Set(problems)];
}
