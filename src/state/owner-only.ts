import { chmodSync, existsSync, mkdirSync, renameSync, rmSync, statSync, writeFileSync } from "node:fs";
import { dirname, win32 } from "node:path";
import { messageOf, Problem } from "../text/problem.ts";

/** How a platform keeps a file or a folder from other users. */
interface Privacy {
  restrict(path: string): void;
  isOwnerOnly(path: string): boolean;
}

const POSIX_PRIVACY: Privacy = {
  restrict: (path) => chmodSync(path, statSync(path).isDirectory() ? 0o700 : 0o600),
  isOwnerOnly: (path) => (statSync(path).mode & 0o077) === 0,
};

/** Runs a program from System32, with `VF_PATH` in its environment, and gives what it printed. Throws if it fails. */
type RunSystemTool = (tool: string, args: string[], path: string) => string;

const runSystemTool: RunSystemTool = (tool, args, path) => {
  // By full path, because Windows looks in the current folder first, and that is somebody's repository.
  const program = win32.join(process.env.SystemRoot ?? "C:\\Windows", "System32", tool);
  const result = Bun.spawnSync([program, ...args], { env: { ...process.env, VF_PATH: path }, timeout: 30_000 });
  if (!result.success) throw new Error(`${tool} failed: ${result.stderr.toString().trim()}`);
  return result.stdout.toString();
};

const SID = /S-1(?:-\d+)+/g;

/** Prints the SID of everyone whom the DACL allows anything. icacls prints names, and in the system's language. */
const LIST_GRANTEES = [
  "$ErrorActionPreference = 'Stop';",
  "(Get-Item -Force -LiteralPath $env:VF_PATH).GetAccessControl()",
  ".GetAccessRules($true, $true, [Security.Principal.SecurityIdentifier])",
  " | Where-Object AccessControlType -eq Allow | ForEach-Object { $_.IdentityReference.Value }",
].join("");

/** Mode bits mean nothing on Windows: owner-only there is a DACL that inherits nothing and names one user. */
export function windowsPrivacy(run: RunSystemTool = runSystemTool): Privacy {
  const owner = (path: string) => run("whoami.exe", ["/user", "/fo", "csv", "/nh"], path).match(SID)?.at(-1);
  return {
    restrict(path) {
      const rights = statSync(path).isDirectory() ? "(OI)(CI)F" : "F";
      run("icacls.exe", [path, "/reset"], path);
      run("icacls.exe", [path, "/inheritance:r", "/grant:r", `*${owner(path)}:${rights}`], path);
    },
    isOwnerOnly(path) {
      const args = ["-NoProfile", "-NonInteractive", "-Command", LIST_GRANTEES];
      const grantees = new Set(run("WindowsPowerShell\\v1.0\\powershell.exe", args, path).match(SID));
      return grantees.size === 1 && grantees.has(owner(path) ?? "");
    },
  };
}

const PLATFORM_PRIVACY = process.platform === "win32" ? windowsPrivacy() : POSIX_PRIVACY;

export function isOwnerOnly(path: string): boolean {
  return PLATFORM_PRIVACY.isOwnerOnly(path);
}

/**
 * Replaces `path` with a secret, in one step. The file is shown to be owner-only before the secret goes in and again
 * once it is in place; otherwise this is a Problem, and the secret is not left on the disk.
 */
export function writeOwnerOnly(path: string, secret: string, privacy: Privacy = PLATFORM_PRIVACY): void {
  let written = `${path}.${process.pid}.tmp`;
  const verify = () => {
    if (!privacy.isOwnerOnly(written)) throw new Error("other users could read it on this file system");
  };
  try {
    // A folder that was there already may be shared on purpose, so only a new one is restricted.
    const isNewFolder = mkdirSync(dirname(path), { recursive: true, mode: 0o700 }) !== undefined;
    if (isNewFolder) privacy.restrict(dirname(path));
    writeFileSync(written, "", { mode: 0o600, flag: "wx" });
    privacy.restrict(written);
    verify();
    writeFileSync(written, secret, { flag: "r+" });
    renameSync(written, path);
    written = path;
    verify();
  } catch (error) {
    if (existsSync(written)) rmSync(written);
    throw new Problem(`${path} was not saved as an owner-only file: ${messageOf(error)}`);
  }
}
