import type { Env } from "../config/paths.ts";
import { loadSettings } from "../config/settings.ts";
import { loadPolicy } from "../guard/policy/load.ts";
import { settingsNotes } from "../guard/policy/policy.ts";
import { verdictOf } from "../guard/verdict.ts";

/** What a call that passes in `cwd` is told about broken settings. */
export async function settingsNotice(cwd: string, env: Env): Promise<string> {
  return settingsNotes(await loadPolicy(await loadSettings(cwd, env)), verdictOf([])).join("\n");
}
