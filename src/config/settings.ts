import { join } from "node:path";
import { exists } from "../state/exists.ts";
import { Problem } from "../text/problem.ts";
import type { JsonObject } from "./json.ts";
import type { JsonEdit } from "./json-edit.ts";
import { type Env, FOLDER_NAME, projectRoot, SETTINGS_NAME, userRoot } from "./paths.ts";

export const SETTINGS_VERSION = 1;

/** One settings file as written. Each block's own module gives it types and defaults. */
export interface SettingsFile {
  path: string;
  /** Empty when the file cannot be read. */
  data: JsonObject;
  /** Why it cannot be read. */
  problem?: string;
}

/** Where vf is running and the settings files that exist there. */
export interface Settings {
  env: Env;
  projectRoot: string;
  userRoot: string | undefined;
  user: SettingsFile | undefined;
  project: SettingsFile | undefined;
}

export type Scope = "user" | "project";

async function readSettingsFile(path: string): Promise<SettingsFile | undefined> {
  return exists(path) ? (await import("./settings-file.ts")).parseSettingsFile(path) : undefined;
}

/** Never throws and never writes. */
export async function loadSettings(cwd: string, env: Env): Promise<Settings> {
  const roots = { projectRoot: projectRoot(cwd, env), userRoot: userRoot(env) };
  const userPath = roots.userRoot && join(roots.userRoot, SETTINGS_NAME);
  const projectPath = join(roots.projectRoot, FOLDER_NAME, SETTINGS_NAME);
  return {
    env,
    ...roots,
    user: userPath ? await readSettingsFile(userPath) : undefined,
    project: projectPath === userPath ? undefined : await readSettingsFile(projectPath),
  };
}

/** The user's folder, for a command that cannot work without one. */
export function requireUserRoot(settings: Pick<Settings, "userRoot">): string {
  if (settings.userRoot) return settings.userRoot;
  throw new Problem("there is no home folder to keep vf's files in; set HOME or VF_USER_VIBEFLOW_ROOT");
}

export function settingsPath(settings: Settings, scope: Scope): string {
  return join(scope === "user" ? requireUserRoot(settings) : join(settings.projectRoot, FOLDER_NAME), SETTINGS_NAME);
}

/** Changes only the keys named, and gives the file's path. A file that cannot be read is reported, not replaced. */
export async function updateSettings(settings: Settings, scope: Scope, edits: readonly JsonEdit[]): Promise<string> {
  const path = settingsPath(settings, scope);
  const current = await readSettingsFile(path);
  if (current?.problem) throw new Problem(current.problem);
  const { editJsonFile } = await import("./json-edit.ts");
  const version: JsonEdit[] = current?.data.version === undefined ? [[["version"], SETTINGS_VERSION]] : [];
  editJsonFile(path, [...version, ...edits], scope === "user" ? 0o600 : 0o644);
  return path;
}
