// The guard as `vf install` would register it, for one call and in no file of the user's.
import type { Env } from "../../config/paths.ts";
import type { ClientName } from "../../config/workflow.ts";
import { hookArgv } from "../../install/hook-command.ts";
import { SETUPS } from "../../install/hosts/index.ts";
import { registrationsOf, registrationText } from "../../install/registration.ts";
import { Problem } from "../../text/problem.ts";
import type { Site } from "../process.ts";

/** The text of a hook file, or of OpenCode's plugin, that runs this binary. */
export function guardFile(client: ClientName, env: Env): string {
  return registrationText(client, hookArgv(env));
}

/** The `hooks` block of that file. */
export function guardHooks(client: ClientName, env: Env): unknown {
  return JSON.parse(guardFile(client, env)).hooks;
}

/**
 * Whether the user's own registration is sure to run this binary here. A client that does not merge equal hooks would
 * otherwise have each call judged, logged and put to the brain twice. In any doubt, the answer is no.
 */
export function isGuardedAlready(client: ClientName, { cwd, env }: Site): boolean {
  const place = { env, projectRoot: cwd };
  try {
    const own = registrationsOf(SETUPS[client], place).filter(
      ({ scope, current, argv }) => scope === "user" && current && argv[0] === hookArgv(env)[0],
    );
    // Codex, the only one that wants trust in a user's hook, is started with that step waived.
    return own.length > 0 && SETUPS[client].obstacles(place, own).every(({ aboutTrust }) => aboutTrust);
  } catch (error) {
    if (error instanceof Problem) return false;
    throw error;
  }
}
