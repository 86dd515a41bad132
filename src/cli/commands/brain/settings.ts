import { readBrain } from "../../../config/brain.ts";
import type { Settings } from "../../../config/settings.ts";
import { Problem } from "../../../text/problem.ts";
import { currentSettings } from "../../command.ts";
import { warn } from "../../output.ts";

/** For a command that would mislead if it ran on defaults because the user's file is unreadable. Warns of faulty keys. */
export async function soundSettings(): Promise<Settings> {
  const settings = await currentSettings();
  if (settings.user?.problem) throw new Problem(settings.user.problem);
  readBrain(settings).problems.forEach(warn);
  return settings;
}
