/** What Bun gives as the time of a file that cannot be looked at. */
const NEVER = 2 ** 52 - 1;

/** `existsSync` for the hook's ordinary path, of which loading node:fs would be a seventh. */
export function exists(path: string): boolean {
  try {
    return Bun.file(path).lastModified !== NEVER;
  } catch {
    // It is too long to be a path, or holds a NUL.
    return false;
  }
}
