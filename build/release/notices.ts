import { readdirSync, readFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { ROOT } from "../compile.ts";

export const NOTICES = "THIRD-PARTY-NOTICES.txt";

const PACKAGE_FOLDER = /^.*node_modules[\\/](?:@[^\\/]+[\\/])?[^\\/]+/;

const read = (...path: string[]) => readFileSync(resolve(...path), "utf8").trim();
const section = (title: string, text: string) => `${title}\n${"=".repeat(title.length)}\n\n${text}\n`;

function packageNotice(folder: string): string {
  const { name, version, license } = JSON.parse(read(folder, "package.json"));
  const files = readdirSync(folder).filter((file) => /^(licen[cs]e|copying|notice)/i.test(file));
  if (files.length === 0) throw new Error(`${name} is bundled, but has no licence file to pass on`);
  const texts = files.sort().map((file) => read(folder, file));
  return section(`${name} ${version} (${license})`, texts.join("\n\n"));
}

/** Bun's runtime packages have no licence file. Its page on its own licence and its libraries' ships with its types. */
function runtimeNotice(): string {
  const page = read(join(ROOT, "node_modules/bun-types/docs/project/license.mdx"));
  return section(`Bun ${Bun.version}`, page.replace(/^---.*?---\s*/s, ""));
}

/** The licences of the runtime and of every package that these builds took code from. */
export function licenceNotices(...builds: Bun.BuildOutput[]): string {
  const inputs = builds.flatMap(({ metafile }) => {
    if (!metafile) throw new Error("a build without a metafile does not say what it bundled");
    return Object.keys(metafile.inputs);
  });
  const folders = new Set(inputs.flatMap((input) => PACKAGE_FOLDER.exec(input) ?? []));
  const notices = [...folders].map(packageNotice).sort();
  return ["vf contains the following software.\n", ...notices, runtimeNotice()].join("\n");
}
