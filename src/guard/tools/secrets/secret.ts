import { posix } from "node:path";
import { maskSecrets } from "../../../text/mask-secrets.ts";
import { type SecretKind, secretFolderKindOf, secretKindOf } from "../../secret-names.ts";
import { anyFits, type Invocation, isKnown, show, type Word } from "../kit.ts";

/** Secret text on its way through a command. */
export interface Secret {
  /** For a message: "the secrets in .env". */
  what: string;
  /** `value` is one token or password, which a request may well need; `environment` is mostly harmless settings. */
  kind: SecretKind | "value" | "environment";
}

const LISTERS = ["find", "fd", "ls"];
const USUAL_NAMES = [".env", ".env.local", ".netrc", "id_rsa", "id_ed25519"];

function kindOfPath(path: string, cwd: string): SecretKind | undefined {
  const full = /^(?:[/~]|\w:)/.test(path) ? path : posix.join(cwd, path);
  const folder = posix.dirname(full);
  // The shell has expanded `~`, so a folder above the working one is taken for the home folder.
  return secretKindOf(full, cwd.startsWith(`${folder}/`) ? folder : undefined);
}

function kindOfPattern(pattern: string, cwd: string): SecretKind | undefined {
  const name = posix.basename(pattern);
  if (name === "*") {
    const ofFolder = secretFolderKindOf(posix.join(cwd, posix.dirname(pattern)));
    return ofFolder ?? (pattern.includes("/.gnupg/") ? kindOfPath(pattern, cwd) : undefined);
  }
  const usual = /^[^*?].{0,40}$/.test(name) && USUAL_NAMES.find((known) => new Bun.Glob(name).match(known));
  return kindOfPath(usual ? posix.join(posix.dirname(pattern), usual) : pattern.replace(/\*+(?=[^/]*$)/g, ""), cwd);
}

/** The name that `find -name .env` or `ls .env*` would hand on. */
function listedNames({ program, args }: Invocation): Word[] {
  if (!LISTERS.includes(program)) return [];
  const isExcluded = (index: number) =>
    ["!", "-not"].includes(args[index - 2]?.text ?? "") || args[index + 1]?.text === "-prune";
  const takesAnyName = program === "find" && !anyFits(args, /^-i?(?:name|path|regex)$/);
  return args
    .filter((word, index) => isKnown(word) && !isExcluded(index))
    .map(({ text }) => (takesAnyName && secretFolderKindOf(text) ? `${text}/*` : text))
    .map((text) => ({ text, glob: /[*?]/.test(text) }));
}

/** Many projects keep only sizes and regions in their Terraform variables, and commit them. */
function holdsOnlySettings(text = ""): boolean {
  return text.includes("=") && maskSecrets(text) === text && !/[A-Za-z\d+/]{32}/.test(text);
}

/** The gravest secret among these paths. `recursive` says that the program goes into folders. */
export function secretAmong(paths: readonly Word[], { cwd, read }: Invocation, recursive = false): Secret | undefined {
  let found: Secret | undefined;
  for (const word of paths.flatMap((path) => (path.piped ? [] : [path, ...(path.from ?? []).flatMap(listedNames)]))) {
    const kind =
      (word.glob ? kindOfPattern(word.text, cwd) : kindOfPath(word.text, cwd)) ??
      (recursive ? secretFolderKindOf(word.text === "." ? cwd : word.text) : undefined);
    if (kind && /(?:terraform|auto)\.tfvars$/.test(word.text) && holdsOnlySettings(read(word))) continue;
    if (kind === "key") return { kind, what: `the private key in ${show(word)}` };
    if (kind) found ??= { kind, what: `the secrets in ${show(word)}` };
  }
  return found;
}

export function redirectedFiles({ redirects }: Invocation): Word[] {
  return redirects.filter(({ mode }) => mode === "read").map(({ target }) => target);
}

/** People export their tokens in a start-up file, and type them into their history. */
export function secretInShellFiles(paths: readonly Word[]): Secret | undefined {
  const file = paths.find(({ text }) =>
    /(?:^|\/)\.(?:(?:ba|z)sh(?:rc|_history)|zshenv|(?:bash_|z)?profile)$/.test(text),
  );
  return file && { kind: "secrets", what: `the secrets in ${show(file)}` };
}
