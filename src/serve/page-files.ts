import { basename } from "node:path";
import page from "./page/index.html";

interface PageFile {
  type: string;
  bytes: Uint8Array<ArrayBuffer>;
}

/** The page, its script, its style and its icon, by URL path. The build bundles them and embeds them in the binary. */
export async function readPageFiles(): Promise<Map<string, PageFile>> {
  const files = new Map<string, PageFile>();
  for (const { path, headers } of page.files ?? []) {
    const file = { type: headers["content-type"], bytes: await Bun.file(path).bytes() };
    files.set(path === page.index ? "/" : `/${basename(path)}`, file);
  }
  return files;
}
