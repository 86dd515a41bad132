// The values in a project's dotenv files that would open something to whoever read them.
import { repositoryRoot } from "../../../config/paths.ts";
import { maskSecrets } from "../../../text/mask-secrets.ts";
import { type Invocation, isKnown, isSecretVariable, type LiveValue, literal } from "../kit.ts";

const FILES = [".env", ".env.local", ".env.production", ".dev.vars"];
const MOST_VALUES = 200;

/** Frameworks put these into the page that every visitor gets. */
const FOR_BROWSERS = /^(?:VITE|REACT_APP)_|PUBLIC|PUBLISHABLE|ANON/;
const PLACEHOLDER = /example|change|your|xxx|dummy|fake|sample|placeholder|replace|insecure|12345|[\s<$]/i;
const EVERYDAY_WORD = /test|dev|local|secret|passw|admin|postgres|mysql|root/i;

export function settingsIn(text = ""): [name: string, value: string][] {
  const lines = text.matchAll(/^[ \t]*(?:export[ \t]+)?(\w+)[ \t]*=[ \t]*(?:"(.*)"|'(.*)'|(\S*))/gm);
  return Array.from(lines, ([, name = "", ...values]) => [name, values.find(Boolean) ?? ""]);
}

/** Whether it was made to be hard to guess, unlike `postgres` or `dev-secret-change-me`. */
function isMadeUp(value: string): boolean {
  if (value.length < 8 || PLACEHOLDER.test(value)) return false;
  const hasRandomRun = value.match(/[a-z\d]{14,}/gi)?.some((run) => /\d[a-z]+\d/i.test(run));
  const kinds = [/[a-z]/, /[A-Z]/, /\d/, /[^\w.:/-]/].filter((kind) => kind.test(value)).length;
  return hasRandomRun || ((kinds >= 3 || /\d[a-z-]+\d+[a-z]/.test(value)) && !EVERYDAY_WORD.test(value));
}

function secretOf(name: string, value: string): string | undefined {
  const password = /^[\w+]+:\/\/[^:/@]*:(.+)@/.exec(value)?.[1];
  if (password || FOR_BROWSERS.test(name)) return password;
  const isNamed = isSecretVariable(name) && !/^(?:[\w+]+:\/\/|file:|\.{0,2}\/)/.test(value);
  return isNamed || maskSecrets(value) !== value ? value : undefined;
}

/** Those in the folder where the program runs and at the top of its repository. Outside one, nothing is tracked. */
function findLiveValues({ cwd, read, remote }: Invocation): LiveValue[] {
  const root = remote || !isKnown(literal(cwd)) ? undefined : repositoryRoot(cwd);
  const settings = [...new Set(root ? [cwd, root] : [])].flatMap((folder) =>
    FILES.flatMap((file) => settingsIn(read(literal(`${folder}/${file}`))).map((setting) => ({ file, setting }))),
  );
  return settings.slice(0, MOST_VALUES).flatMap(({ file, setting: [name, written] }) => {
    const value = secretOf(name, written);
    return value && isMadeUp(value) ? { name, what: `the value of ${name} in ${file}`, value } : [];
  });
}

/** A call may write thousands of times. Its programs share one list of wrappers, and so one look at each folder. */
const found = new WeakMap<Invocation["via"], Map<string, LiveValue[]>>();

export function liveValues(invocation: Invocation): LiveValue[] {
  const byFolder = found.getOrInsertComputed(invocation.via, () => new Map());
  return byFolder.getOrInsertComputed(invocation.cwd, () => findLiveValues(invocation));
}
