import { sep } from "node:path";

/** Whether `path` is `folder` or lies under it. Both are absolute, as this system writes them. */
export function isWithin(path: string, folder: string): boolean {
  return path === folder || path.startsWith(folder.endsWith(sep) ? folder : folder + sep);
}
