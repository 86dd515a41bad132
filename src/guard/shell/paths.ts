import { UNKNOWN } from "./word.ts";

// Paths in the analysis are written with forward slashes on every system; a drive, as in C:/Users, is a root.

const DRIVE = /^[A-Za-z]:(?=[/\\]|$)/;
/** Work on a path grows with the square of its length, so the rest of a longer one counts as unknown. */
const LONGEST_PATH = 1024;

/** A path from the operating system or from Git Bash, in that form. */
export function fromNative(path: string): string {
  if (DRIVE.test(path)) return path.replaceAll("\\", "/");
  if (process.platform !== "win32") return path;
  return path.replaceAll("\\", "/").replace(/^\/([a-z])(?=\/|$)/i, (_, drive: string) => `${drive.toUpperCase()}:`);
}

/** `text` as an absolute path without `.`, `..` or a closing slash. It begins with UNKNOWN if its start is unknown. */
export function resolvePath(cwd: string, text: string): string {
  const path = fromNative(text);
  const isAbsolute = path[0] === "/" || path[0] === UNKNOWN || DRIVE.test(path);
  const [root = "", ...segments] = (isAbsolute ? path : `${cwd}/${path}`).split("/");
  const kept: string[] = [];
  for (const segment of segments) {
    if (segment === "..") kept.pop();
    else if (segment !== "" && segment !== ".") kept.push(segment);
  }
  const whole = kept.length === 0 && root.includes(UNKNOWN) ? root : `${root}/${kept.join("/")}`;
  return whole.length > LONGEST_PATH ? whole.slice(0, LONGEST_PATH) + UNKNOWN : whole;
}

/** Whether `path` is `folder` or lies below it. */
export function isWithin(path: string, folder: string): boolean {
  return path === folder || path.startsWith(folder.endsWith("/") ? folder : `${folder}/`);
}

export function nameOf(path: string): string {
  let end = path.length;
  while (end > 1 && path[end - 1] === "/") end--;
  return path.slice(path.lastIndexOf("/", end - 1) + 1, end);
}

export const parentOf = (path: string): string => resolvePath(path, "..");
