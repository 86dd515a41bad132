import type { Env } from "../../config/paths.ts";
import type { ClientName } from "../../config/workflow.ts";
import { claude } from "./claude.ts";
import type { Client } from "./client.ts";
import { codex } from "./codex.ts";
import { copilot } from "./copilot.ts";
import { gemini } from "./gemini.ts";
import { opencode } from "./opencode.ts";

export const CLIENTS: Record<ClientName, Client> = { claude, copilot, codex, gemini, opencode };

export function programOf(name: ClientName, env: Env): string | undefined {
  return Bun.which(name, { PATH: env.PATH ?? "" }) ?? undefined;
}

/** The command line that stands in for a client: the prompt on standard input, the reply on standard output. */
export function bridgeLine(env: Env): string | undefined {
  return env.VIBEFLOW_AI?.trim() || undefined;
}
