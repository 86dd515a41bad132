import { MAX_GLIMPSE } from "../../secret-names.ts";
import { anyFits, byName, type Invocation, parseArguments, TOOL, tail, type Word } from "../kit.ts";
import { partsNameFromValue } from "./patterns.ts";
import { awk, type Filter, grep, jq, perl, sed } from "./selectors.ts";

/** How each spells "this many characters". `head -c -N`, `tail -c +N` and `cut -c N-` give all the others. */
const LENGTHS = { head: /^(\d+)$/, tail: /^-?(\d+)$/, cut: /^(?:1?-)?(\d+)$/ };

function isGlimpse(program: keyof typeof LENGTHS, length: Word | undefined): boolean {
  return Number(LENGTHS[program].exec(length?.text ?? "")?.[1]) <= MAX_GLIMPSE;
}

function git({ args, read }: Invocation): Filter | undefined {
  const parsed = parseArguments(args, { valueFlags: "-C -c -S -G -e -A -B --grep --author".split(" ") });
  const [command, ...rest] = parsed.operands;
  const shows = ["show", "diff", "cat-file", "blame", "grep"].includes(command?.text ?? "");
  if (!shows && !(command?.text === "log" && parsed.has("-p", "--patch"))) return undefined;
  const paths = rest.slice(command?.text === "grep" && !parsed.has("-e") ? 1 : 0);
  const summaries = "--stat --numstat --shortstat --name-only --name-status --quiet -q -s -t -l".split(" ");
  // A diff has nothing to show of a file that git ignores.
  const comparesTracked = command?.text === "diff" && !parsed.has("--no-index");
  const isIgnored = (name: string) =>
    comparesTracked && name.startsWith(".env") && (read({ text: ".gitignore" }) ?? "").split(/\r?\n/).includes(name);
  return {
    files: paths
      .filter(({ text }) => !/^:[!^(]/.test(text) && !isIgnored(text))
      .map((word) => ({ ...word, text: word.text.slice(word.text.indexOf(":") + 1) })),
    hides: () =>
      (command?.text !== "blame" && parsed.has(...summaries)) ||
      (command?.text === "cat-file" && args.some(({ text }) => text === "-e")),
  };
}

function openssl({ args }: Invocation): Filter | undefined {
  const parsed = parseArguments(args, { longSingleDash: true, valueFlags: ["-in", "-out"] });
  if (!["rsa", "ec", "pkey", "pkcs8", "base64", "enc"].includes(parsed.operands[0]?.text ?? "")) return undefined;
  const isSilent = parsed.has("-noout") && !parsed.has("-text");
  return { files: parsed.values("-in"), hides: () => isSilent || parsed.has("-out", "-pubout", "-pubin") };
}

function archiver({ program, args }: Invocation): Filter {
  const parsed = parseArguments(args, { valueFlags: ["--exclude", "-C", "-x"] });
  const toOutput =
    program === "tar"
      ? !args.some(({ text }) => /^-?[a-z]{0,8}f[a-z]{0,8}$|^--file/.test(text) && text.length > 1)
      : parsed.has("-c", "--stdout") || parsed.operands.length === 0;
  const isPiped = toOutput || anyFits(args, /^(?:-[a-z]*f|--file=)?-$/);
  return { files: parsed.operands, recursive: true, hides: () => !isPiped };
}

function xargs({ args }: Invocation): Filter | undefined {
  const { operands, values } = parseArguments(args, { valueFlags: ["-a", "-n", "-L", "-d"], stopAtOperand: true });
  return operands.every(({ text }) => text === "echo") ? { files: values("-a") } : undefined;
}

function dd({ args }: Invocation): Filter {
  const files = args.filter(({ text }) => text.startsWith("if=")).map((word) => tail(word, 3));
  return { files, hides: () => args.some(({ text }) => text.startsWith("of=")) };
}

function cut({ args }: Invocation): Filter {
  const { operands, value } = parseArguments(args, { valueFlags: ["-d", "-f", "-c", "-b"] });
  const keepsNames = partsNameFromValue(value("-d", "--delimiter")) && value("-f", "--fields")?.text === "1";
  // The host of a URL comes after its password, and a JWT's claims are useless without its signature.
  const keepsHarmlessPart = /^[@.]$/.test(value("-d")?.text ?? "") && value("-f")?.text === "2";
  const isShort = isGlimpse("cut", value("-c", "-b"));
  return { files: operands, hides: ({ kind }) => keepsNames || isShort || (keepsHarmlessPart && kind === "value") };
}

function ends({ program, args }: Invocation): Filter {
  const { operands, value } = parseArguments(args, { valueFlags: ["-n", "-c"] });
  return { files: operands, hides: () => isGlimpse(program === "head" ? "head" : "tail", value("-c", "--bytes")) };
}

/** It shows its operands, unless it is given one of these flags. */
const showsUnless =
  (...flags: string[]) =>
  ({ args }: Invocation): Filter => {
    const { operands, has } = parseArguments(args);
    return { files: operands, hides: () => has(...flags) };
  };

const READERS = byName<(invocation: Invocation) => Filter | undefined>({
  [`${TOOL.read} cat tac bat batcat less more nl uniq rev fold fmt column paste pr expand strings`]: showsUnless(),
  "xxd od hexdump hd base32 comm iconv zcat json.tool look shuf": showsUnless(),
  "diff sdiff colordiff": showsUnless("-q", "--brief"),
  "sort base64": showsUnless("-o"),
  "grep egrep fgrep zgrep ggrep rg ag ack": grep,
  "awk gawk mawk": awk,
  "sed gsed": sed,
  "jq yq": jq,
  "head tail": ends,
  "tar zip gzip bzip2 xz zstd": archiver,
  "tr tee envsubst": () => ({ files: [] }),
  cp: ({ args }) => (/^\/dev\/(?:std(?:out|err)|tty)$/.test(args.at(-1)?.text ?? "") ? { files: args } : undefined),
  [TOOL.search]: ({ args }) => ({ files: args, recursive: true }),
  ...{ perl, xargs, git, openssl, dd, cut },
});

export const FILTERS = [...READERS.keys()];

/** Undefined for a program that uses its input up, as `wc` and `docker login` do. */
export const filterOf = (invocation: Invocation) => READERS.get(invocation.program)?.(invocation);
