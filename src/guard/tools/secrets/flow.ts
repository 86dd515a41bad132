import { anyFits, type Invocation, isSecretVariable, parseArguments, textsOf, type Word } from "../kit.ts";
import { copiedSecret } from "./copies.ts";
import { printsCredential } from "./credentials.ts";
import { filterOf } from "./filters.ts";
import { redirectedFiles, type Secret, secretAmong, secretInShellFiles } from "./secret.ts";

export const ECHOES = ["echo", "printf", "print"];
export const ENVIRONMENT_LISTERS = ["printenv", "env", "set", "export", "declare", "typeset"];

const ENVIRONMENT: Secret = { kind: "environment", what: "the environment's variables, secrets included," };
const TERMINAL = /^\/dev\/(?:stderr|tty|fd\/2)$/;
/** A secret is followed through this many stages of a pipeline, and is taken for printed after them. */
const MAX_STAGES = 32;

/** Where a program's output ends up with the secret still in it. */
interface Reach {
  printed: boolean;
  captured: boolean;
  /** The programs that get it on their standard input. */
  readers: Invocation[];
}

export function reachOf(source: Invocation, secret: Secret): Reach {
  const reach: Reach = { printed: false, captured: false, readers: [] };
  const carriers = [source];
  for (const { program, args, output } of carriers) {
    if (carriers.length > MAX_STAGES) return { ...reach, printed: true };
    reach.printed ||= output.to === "agent" || (program === "tee" && anyFits(args, TERMINAL));
    reach.captured ||= output.to === "capture";
    if (output.to === "pipe") {
      reach.readers = reach.readers.concat(output.readers);
      for (const reader of output.readers) if (passesOn(reader, secret)) carriers.push(reader);
    }
  }
  return reach;
}

function passesOn(reader: Invocation, secret: Secret): boolean {
  const filter = filterOf(reader);
  return filter !== undefined && !filter.hides?.(secret);
}

function variableAmong(names: readonly string[]): Secret | undefined {
  const name = names.find(isSecretVariable);
  return name ? { kind: "value", what: `the secret in $${name}` } : undefined;
}

/** `${TOKEN:+set}` and `${#TOKEN}` say that it is there; `${URL##*@}` and `${URL%%:*}` leave a password out. */
function showsValue(source: string, name: string): boolean {
  const rest = source.replace(/\$\{(?:#\w+\}|\w+(?::?\+|##?\*@\}|%%:\*\}))/g, "");
  return rest === source || rest.includes(`$${name}`) || rest.includes(`\${${name}`);
}

/** The secret that comes down a pipe to a program. */
export function pipedSecret(reader: Invocation): Secret | undefined {
  for (const producer of reader.stdin?.from ?? []) {
    const secret = secretFrom(producer);
    if (secret && isAmong(reachOf(producer, secret).readers, reader)) return secret;
  }
  return undefined;
}

/** Whether a secret comes down a pipe to this program, and it leaves the values out. */
export function hidesInput(reader: Invocation): boolean {
  const secret = pipedSecret(reader);
  return Boolean(secret && filterOf(reader)?.hides?.(secret));
}

/** The secret that a program puts into a substitution or, as `read` does, into variables. */
const capturedFrom = remembered((producer) => {
  if (/^(?:read|mapfile|readarray)$/.test(producer.program)) {
    return secretAmong(redirectedFiles(producer), producer) ?? pipedSecret(producer);
  }
  const secret = secretFrom(producer);
  return secret && reachOf(producer, secret).captured ? secret : undefined;
});

/** The secret that a variable or a substitution puts into a word. */
export function secretInWord({ variables = [], from = [], source = "" }: Word): Secret | undefined {
  for (const producer of from) {
    const secret = capturedFrom(producer);
    if (!secret) continue;
    const isPicked = from.some(({ program }) => /grep$|^(?:rg|awk|jq|yq|sed|cut)$/.test(program));
    const isOneToken = /token$/.test(secret.what);
    return (isPicked || isOneToken) && secret.kind !== "key" ? { ...secret, kind: "value" } : secret;
  }
  return variableAmong(variables.filter((name) => showsValue(source, name)));
}

const secretInWords = (words: readonly Word[]) => words.map(secretInWord).find(Boolean);

/** A new container has only the variables that it is given. */
const startsBare = ({ remote, earlier }: Invocation) =>
  remote?.throwaway && !earlier().some(({ args }) => anyFits(args, /^(?:-e|--env)/));

function listedEnvironment(invocation: Invocation): Secret | undefined {
  const { program, args } = invocation;
  if (startsBare(invocation)) return undefined;
  const { operands, has } = parseArguments(args, { valueFlags: ["-u"] });
  const names = textsOf(operands).filter((text) => program !== "env" || !text.includes("="));
  if (names.length > 0)
    return program === "printenv" || (program !== "env" && has("-p")) ? variableAmong(names) : undefined;
  const isListing = program === "set" ? args.length === 0 : !has("-i", "-f", "-F", "-S", "--help", "--version");
  return isListing ? ENVIRONMENT : undefined;
}

/** ps, jq, awk and `docker inspect` can each be asked for the environment. */
function queriedEnvironment({ program, args }: Invocation): Secret | undefined {
  if (program === "docker")
    return anyFits(args, /^inspect$/) && anyFits(args, /\.Config\.Env\b/) ? ENVIRONMENT : undefined;
  if (program === "ps") return /^[auxw]*e[auxw]*$/.test(args[0]?.text ?? "") ? ENVIRONMENT : undefined;
  if (program === "jq") return anyFits(args, /^(?:env|\$ENV)$/) ? ENVIRONMENT : undefined;
  if (program !== "awk") return undefined;
  return variableAmong(args.flatMap(({ text }) => /print ENVIRON\["(\w+)"\]/.exec(text)?.[1] ?? []));
}

function findSecret(invocation: Invocation): Secret | undefined {
  const { program, args, stdin } = invocation;
  if (ECHOES.includes(program)) return args[0]?.text === "-v" ? undefined : secretInWords(args);
  if (ENVIRONMENT_LISTERS.includes(program)) return listedEnvironment(invocation);
  if (printsCredential(invocation)) return { kind: "value", what: `a credential from ${program}` };
  // `$(< file)` is a redirect with no program.
  if (program === "") return secretAmong(redirectedFiles(invocation), invocation);

  const queried = queriedEnvironment(invocation);
  const filter = filterOf(invocation);
  if (queried || !filter) return queried;
  const files = [...filter.files, ...redirectedFiles(invocation)];
  const secret =
    secretAmong(files, invocation, filter.recursive) ??
    (filter.seeksSecrets ? secretInShellFiles(files) : undefined) ??
    copiedSecret(invocation, files, secretFrom) ??
    secretInWords(filter.files.filter(({ source }) => source?.startsWith("<("))) ??
    (stdin && !isPiped(invocation) ? secretInWord(stdin) : undefined);
  return secret && !filter.hides?.(secret) ? secret : undefined;
}

/** A rule is given a copy of the invocation, which shares its list of arguments. */
const isAmong = (all: readonly Invocation[], { args }: Invocation) => all.some((other) => other.args === args);

const isPiped = (reader: Invocation) =>
  reader.stdin?.from?.some(({ output }) => output.to === "pipe" && isAmong(output.readers, reader));

/** One substitution can fill many words, which fill others in turn, so each program is looked at once. */
function remembered(find: (invocation: Invocation) => Secret | undefined): typeof find {
  const found = new WeakMap<readonly Word[], Secret | undefined>();
  return (invocation) => found.getOrInsertComputed(invocation.args, () => find(invocation));
}

/** The secret that a program itself puts on its standard output. */
export const secretFrom = remembered(findSecret);

/** The programs whose secret is in this one's output: itself, or those behind its substitutions and its pipe. */
export function secretSources(command: Invocation): Invocation[] {
  const piped = pipedSecret(command);
  const carried = [...command.args, command.stdin ?? []].flat().filter(secretInWord);
  if (piped && command.stdin && passesOn(command, piped)) carried.push(command.stdin);
  return [command, ...carried.flatMap(({ from = [] }) => from)].filter(secretFrom);
}
