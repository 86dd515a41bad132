// Whether a live secret would really end up in git.
import type { LeakEffect } from "../effect.ts";
import { isSecretFile } from "../secret-names.ts";
import type { Invocation } from "../shell/invocation.ts";
import { isWithin, resolvePath } from "../shell/paths.ts";
import { isKnown, literal } from "../shell/word.ts";
import type { Harm } from "../verdict.ts";
import { childOf, pathsOf } from "./disk.ts";
import type { Scene } from "./scene.ts";

const MOST_FILES = 300;
const PATCH = ["-p", "-U0", "--no-ext-diff", "--no-textconv", "--no-color", "--no-renames", "--dst-prefix=b/"];

/** A file's name and text that goes into it. */
type Addition = [file: string, text: string];

/** Other users can see git's arguments, so it is given only the end of a secret. */
const endOf = (value: string) => value.slice(-8).replace(/\W/g, ".");

function addedBy(patch: Buffer | undefined): Addition[] {
  const files = `${patch ?? ""}`.split(/^\+\+\+ b\//m).slice(1);
  return files.map((part) => [part.slice(0, part.indexOf("\n")), part.match(/^\+.*/gm)?.join("\n") ?? ""]);
}

/** What a commit takes from the working tree. `git diff` would run the repository's filters on it. */
async function unstaged(leak: LeakEffect, paths: string[], repository: string, scene: Scene): Promise<string[]> {
  if (paths.length === 0 && !leak.edited) return [];
  const isNamed = (file: string) => paths.some((path) => isWithin(file, path) || new Bun.Glob(path).match(file));
  const changes = (await scene.git.status(repository, [repository])) ?? [];
  const others = `${scene.git.read(repository, ["ls-files", "-z", "--others", "--exclude-standard"]) ?? ""}`;
  const edited = changes.filter(({ code, path }) => code[1] === "M" && (leak.edited || isNamed(path)));
  const untracked = others.split("\0").map((name) => childOf(repository, name));
  return [...pathsOf(edited), ...untracked.filter(isNamed), ...paths].slice(0, MOST_FILES);
}

export async function weighLeak(leak: LeakEffect, { read }: Invocation, scene: Scene): Promise<Harm[]> {
  const { disk, git, places } = scene;
  const folder = disk.real(resolvePath(scene.cwd, leak.folder.text));
  const repository = places.repositoryOf(folder);
  if (!repository) return [];
  const paths = leak.paths
    .filter(isKnown)
    .map(({ text }) => (text === ":/" ? repository : disk.real(resolvePath(folder, text))));
  const changed = `-G${leak.values.map(({ value }) => endOf(value)).join("|")}`;
  let additions: Addition[];
  if (leak.into === "file") {
    const isIgnored = (path: string) => git.read(repository, ["--no-literal-pathspecs", "check-ignore", "-q", path]);
    const isInTree = (path: string) => isWithin(path, repository) && !path.includes("/.git/") && !disk.isFolder(path);
    const exposed = paths.find(isInTree);
    const text = leak.values.map(({ value }) => value).join("\n");
    additions = exposed && !isSecretFile(exposed) && !isIgnored(exposed) ? [[places.show(exposed), text]] : [];
  } else if (leak.into === "commit") {
    const files = await unstaged(leak, paths, repository, scene);
    const texts = files.map((path): Addition => [places.show(path), read(literal(path)) ?? ""]);
    additions = [...addedBy(git.read(repository, ["diff", "--cached", ...PATCH, changed])), ...texts];
  } else {
    const revisions = [...leak.paths.map(({ text }) => text), "--not", "--remotes", "--"];
    additions = addedBy(
      git.read(repository, ["log", "--format=", "--no-show-signature", ...PATCH, changed, ...revisions]),
    );
  }
  // A value that the repository has shared before is a default for development, or was lost long ago.
  const shared = leak.into === "push" ? "@{upstream}" : "HEAD";
  for (const { what, value } of leak.values) {
    const file = additions.find(([, text]) => text.includes(value))?.[0];
    if (!file || git.read(repository, ["grep", "-q", "-E", "-e", endOf(value), shared])) continue;
    const reasons = {
      file: `writes ${what} to ${file}, which git does not ignore`,
      commit: `commits ${what}, in ${file}`,
      push: `pushes ${what}, in ${file}`,
    };
    return [{ tier: "high", reason: reasons[leak.into] }];
  }
  return [];
}
