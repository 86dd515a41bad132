import { join } from "node:path";
import { readText } from "../state/read-text.ts";
import { messageOf, Problem } from "../text/problem.ts";
import { requireUserRoot, type Settings } from "./settings.ts";

export const KEY_VARIABLE = "TYPESAFE_API_KEY";

export type KeySource = "env" | "file" | "none";

/** A problem never quotes the key. */
type ResolvedKey = { source: "env" | "file"; key: string } | { source: "none"; key?: never; problem?: string };

/** The variable as a shell or a dotenv file would set it: `export`, quotes and a comment are all optional. */
const ASSIGNMENT = /^[ \t]*(?:export[ \t]+)?TYPESAFE_API_KEY[ \t]*=(.*)$/gm;

export function keyFilePath(userRoot: string): string {
  return join(userRoot, "typesafe.env");
}

/** Why `key` cannot travel in a header or on one line of a file, if it cannot. */
function faultOf(key: string): string | undefined {
  if (key === "") return "is empty";
  if (/\s/.test(key)) return "has whitespace in it";
  if (/["']/.test(key)) return "has a quotation mark in it";
  return /[^!-~]/.test(key) ? "has a character in it that is not plain ASCII" : undefined;
}

function keyIn(text: string): string | undefined {
  const value = [...text.matchAll(ASSIGNMENT)].at(-1)?.[1];
  return value
    ?.replace(/\s#.*/, "")
    .trim()
    .replace(/^(["'])(.*)\1$/, "$2");
}

function checked(source: "env" | "file", key: string, place: string): ResolvedKey {
  const fault = faultOf(key);
  return fault ? { source: "none", problem: `the key in ${place} ${fault}` } : { source, key };
}

/** The environment's key, else the key file's. A faulty key in the environment does not fall back to the file. */
export function resolveKey({ env, userRoot }: Pick<Settings, "env" | "userRoot">): ResolvedKey {
  const fromEnv = env[KEY_VARIABLE]?.trim();
  if (fromEnv) return checked("env", fromEnv, KEY_VARIABLE);
  if (!userRoot) return { source: "none" };
  const path = keyFilePath(userRoot);
  try {
    const text = readText(path);
    if (text === undefined) return { source: "none" };
    const key = keyIn(text);
    if (key === undefined) return { source: "none", problem: `${path} has no line that starts with ${KEY_VARIABLE}=` };
    return checked("file", key, path);
  } catch (error) {
    return { source: "none", problem: messageOf(error) };
  }
}

/** Saves `key` where only its owner can read it, and gives the path. Otherwise a Problem, and no key is left behind. */
export async function saveKey(settings: Pick<Settings, "userRoot">, key: string): Promise<string> {
  const fault =
    faultOf(key) ?? (key.includes(`${KEY_VARIABLE}=`) && `starts with ${KEY_VARIABLE}=; give the key alone`);
  if (fault) throw new Problem(`the key ${fault}; nothing was saved`);
  const path = keyFilePath(requireUserRoot(settings));
  const { writeOwnerOnly } = await import("../state/owner-only.ts");
  writeOwnerOnly(path, `${KEY_VARIABLE}=${key}\n`);
  return path;
}
