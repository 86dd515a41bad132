import { existsSync } from "node:fs";
import type { HostName } from "../../hook/hosts/host.ts";
import { didYouMean } from "../../text/nearest.ts";
import { Problem } from "../../text/problem.ts";
import { locate } from "../hook-command.ts";
import { claude } from "./claude.ts";
import { codex } from "./codex.ts";
import { copilot } from "./copilot.ts";
import { cursor } from "./cursor.ts";
import { gemini } from "./gemini.ts";
import { opencode } from "./opencode.ts";
import type { HostSetup, Place } from "./setup.ts";

export const SETUPS: Readonly<Record<HostName, HostSetup>> = { claude, codex, gemini, copilot, opencode, cursor };

export const HOST_NAMES = Object.keys(SETUPS) as HostName[];

/** The hosts that the user named, or all of them if none. */
export function setupsNamed(names: readonly string[]): HostSetup[] {
  const wanted = names.length > 0 ? new Set(names.map((name) => name.toLowerCase())) : HOST_NAMES;
  return Array.from(wanted, (name) => {
    if (Object.hasOwn(SETUPS, name)) return SETUPS[name as HostName];
    throw new Problem(`unknown host "${name}"${didYouMean(name, HOST_NAMES)}\nHosts: ${HOST_NAMES.join(", ")}`);
  });
}

/** Whether the host is on this machine: its executable is on PATH, or it has a folder of settings. */
export function isPresent({ programs, folder }: HostSetup, place: Place): boolean {
  return existsSync(folder(place)) || programs.some((program) => locate(program, place.env, place.projectRoot));
}
