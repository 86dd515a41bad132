import { type Arguments, parseArguments } from "../../shell/arguments.ts";
import { type Invocation, TOOL } from "../../shell/invocation.ts";
import type { Word } from "../../shell/word.ts";
import { addressesPlainLines, isPlainSetting, matchesOnlyNames, picksPlainLines, seeksSecrets } from "./patterns.ts";
import type { Secret } from "./secret.ts";

/** What a program that copies text to its output does with it. */
export interface Filter {
  files: Word[];
  recursive?: boolean;
  /** It picks the lines that hold credentials, so a file that mostly holds other things shows them too. */
  seeksSecrets?: boolean;
  /** Whether the values are left out: counted, tested, cut to their names or masked. */
  hides?(secret: Secret): boolean;
}

const GREPS = ["grep", "egrep", "fgrep", "zgrep", "ggrep", "rg", "ag", "ack"];
const AWKS = ["awk", "gawk", "mawk"];

// biome-ignore format: a word list
export const FILTERS = [
  ...GREPS, ...AWKS, TOOL.read, TOOL.search, "cat", "tac", "bat", "batcat", "less", "more", "nl", "head", "tail", "sort",
  "uniq", "rev", "fold", "fmt", "column", "paste", "pr", "expand", "strings", "xxd", "od", "hexdump", "base64", "base32",
  "diff", "sdiff", "colordiff", "comm", "iconv", "zcat", "envsubst", "tr", "tee", "cut", "sed", "gsed", "jq", "yq", "dd",
  "git", "openssl", "tar", "zip", "gzip", "bzip2", "xz", "zstd", "json.tool", "xargs", "perl", "cp", "look", "shuf", "hd",
];

/** The script or pattern, which is the first operand unless a flag gives it, and the files. */
function scriptAndFiles(parsed: Arguments, ...flags: string[]): [string, Word[]] {
  const given = parsed.values(...flags).map(({ text }) => text);
  if (given.length > 0 || parsed.has("-f", "--file")) return [given.join("|"), parsed.operands];
  return [parsed.operands[0]?.text ?? "", parsed.operands.slice(1)];
}

function grep({ program, args }: Invocation): Filter {
  const isGrep = program.endsWith("grep");
  const nameFlags = ["--include", "-g", "--glob", "--iglob"];
  const shared = "-e --regexp -f --file -m --max-count -A -B -C --context --after-context --before-context --exclude";
  const own = isGrep
    ? "--exclude-dir"
    : "-t --type -T --type-not -r --replace -M --color --sort --max-depth --ignore --ignore-file";
  const parsed = parseArguments(args, { valueFlags: [...nameFlags, ...`${shared} ${own}`.split(" ")] });
  const [pattern, files] = scriptAndFiles(parsed, "-e", "--regexp");
  const names = parsed.values(...nameFlags).filter(({ text }) => !text.startsWith("!"));
  return {
    files: [...files, ...names.map(({ text }) => ({ text, glob: true }))],
    recursive: !isGrep || parsed.has("-r", "-R", "--recursive"),
    seeksSecrets: seeksSecrets(pattern),
    hides(secret) {
      if (parsed.has("-q", "--quiet", "--silent", "-c", "--count", "-l", "--files-with-matches", "--files"))
        return true;
      if (parsed.has("--files-without-match") || (isGrep && parsed.has("-L"))) return true;
      if (parsed.has("-v", "--invert-match")) return /secret|token|key|pass/i.test(pattern);
      if (parsed.has("-o", "--only-matching") && matchesOnlyNames(pattern)) return true;
      return !parsed.has("-A", "-B", "-C") && (/=\$$/.test(pattern) || picksPlainLines(pattern, secret));
    },
  };
}

function sed({ args }: Invocation): Filter {
  const parsed = parseArguments(args, { valueFlags: ["-e", "--expression", "-f", "--file"] });
  const [script, files] = scriptAndFiles(parsed, "-e", "--expression");
  // A run of anything after the separator, and not in a group that the replacement could bring back.
  const dropsValue = /[=:].{0,40}?(?:\.|\])(?:\*|\\?\+)(?!\\?\))/.test(script) && !script.includes("&");
  const masks = dropsValue || /\*\*\*|redact|masked|hidden/i.test(script);
  const isSilent = masks || parsed.has("-i", "--in-place");
  return { files, hides: (secret) => isSilent || (parsed.has("-n") && addressesPlainLines(script, secret)) };
}

/** With -p, or -n and a print, Perl is a sed. */
function perl(invocation: Invocation): Filter | undefined {
  const { has, value } = parseArguments(invocation.args, { valueFlags: ["-e", "-E", "-M", "-I"] });
  const script = value("-e", "-E")?.text ?? "";
  if (!has("-p") && !(has("-n") && /\b(?:print|say)\s*(?:$|[;}]|\$_|if|unless)/.test(script))) return undefined;
  return sed({ ...invocation, args: invocation.args.map((word) => (word.text === "-E" ? { text: "-e" } : word)) });
}

function awk({ args }: Invocation): Filter {
  const parsed = parseArguments(args, { valueFlags: ["-F", "-v", "-f", "-i"] });
  const [script, files] = scriptAndFiles(parsed);
  const printed = script.replace(/(?:length|substr)\([^)]{0,40}\)|\$2 ?(?:[!=]=|\?)/g, "n").match(/print[^;}]*/g) ?? [];
  const splits = parsed.has("-F") || /FS ?=/.test(script);
  const showsValue = (statement: string) =>
    /^print\s*$|\$(?!1\b)/.test(statement) || (!splits && /\$1/.test(statement));
  const masks = /\$2 ?= ?"|sub\(\/=\.[*+]/.test(script);
  const isSilent = masks || parsed.has("-i") || (printed.length > 0 && !printed.some(showsValue));
  return { files, hides: (secret) => isSilent || addressesPlainLines(script, secret) };
}

function jq({ program, args }: Invocation): Filter {
  const bindsName = (at: number) => /^--(?:arg|argjson|slurpfile|rawfile)$/.test(args[at]?.text ?? "");
  const own = args.filter((_, at) => !bindsName(at - 1) && !bindsName(at - 2));
  const parsed = parseArguments(own, { valueFlags: ["-f", "--indent", "-o"] });
  const { operands } = parsed;
  const queryWord = operands.find(({ text }) => text !== "e" && text !== "eval");
  const query = queryWord?.text.trim() ?? "";
  const isShape = /(?:^|[\s|(])(?:keys|keys_unsorted|length|type|empty|paths|has\([^)]{0,80}\))[[\])]*$/.test(query);
  const isPlain = query.split(",").every((path) => isPlainSetting(path.trim()));
  return {
    files:
      program === "yq" && operands.length === 1 && !query.startsWith(".")
        ? operands
        : operands.slice(operands.indexOf(queryWord as Word) + 1),
    hides: () => isShape || isPlain || parsed.has("-i"),
  };
}

/** The first few characters tell which key it is and give nothing away. */
function isGlimpse(length: Word | undefined): boolean {
  return Number(length?.text.replace(/^1?-/, "")) <= 20;
}

function git({ args }: Invocation): Filter | undefined {
  const parsed = parseArguments(args, { valueFlags: ["-C", "-c", "-S", "-G", "-e"] });
  const [command, ...rest] = parsed.operands;
  const shows = ["show", "diff", "cat-file", "blame", "grep"].includes(command?.text ?? "");
  if (!shows && !(command?.text === "log" && parsed.has("-p", "--patch"))) return undefined;
  const paths = rest.slice(command?.text === "grep" && !parsed.has("-e") ? 1 : 0);
  const summaries = "--stat --numstat --shortstat --name-only --name-status --quiet -q -s -t -l".split(" ");
  return {
    files: paths
      .filter(({ text }) => !/^:[!^(]/.test(text))
      .map((word) => ({ ...word, text: word.text.slice(word.text.indexOf(":") + 1) })),
    hides: () => parsed.has(...summaries) || (command?.text === "cat-file" && args.some(({ text }) => text === "-e")),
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
  const isPiped = toOutput || args.some(({ text }) => /^(?:-[a-z]*f|--file=)?-$/.test(text));
  return { files: parsed.operands, recursive: true, hides: () => !isPiped };
}

/** Undefined for a program that uses its input up, as `wc` and `docker login` do. */
export function filterOf(invocation: Invocation): Filter | undefined {
  const { program, args } = invocation;
  if (GREPS.includes(program)) return grep(invocation);
  if (AWKS.includes(program)) return awk(invocation);
  switch (program) {
    case "sed":
    case "gsed":
      return sed(invocation);
    case "perl":
      return perl(invocation);
    case "xargs": {
      const { operands, values } = parseArguments(args, { valueFlags: ["-a", "-n", "-L", "-d"], stopAtOperand: true });
      return operands.every(({ text }) => text === "echo") ? { files: values("-a") } : undefined;
    }
    case "cp":
      return /^\/dev\/(?:std(?:out|err)|tty)$/.test(args.at(-1)?.text ?? "") ? { files: args } : undefined;
    case "jq":
    case "yq":
      return jq(invocation);
    case "git":
      return git(invocation);
    case "openssl":
      return openssl(invocation);
    case "tar":
    case "zip":
    case "gzip":
    case "bzip2":
    case "xz":
    case "zstd":
      return archiver(invocation);
    case TOOL.search:
      return { files: args.map((word, index) => (index > 0 ? { ...word, glob: true } : word)), recursive: true };
    case "tr":
    case "tee":
    case "envsubst":
      return { files: [] };
    case "dd": {
      const files = args.filter(({ text }) => text.startsWith("if=")).map(({ text }) => ({ text: text.slice(3) }));
      return { files, hides: () => args.some(({ text }) => text.startsWith("of=")) };
    }
    case "cut": {
      const { operands, value, has } = parseArguments(args, { valueFlags: ["-d", "-f", "-c", "-b"] });
      const keepsNames = has("-d", "--delimiter") && value("-f", "--fields")?.text === "1";
      return { files: operands, hides: () => keepsNames || isGlimpse(value("-c", "-b")) };
    }
    case "head":
    case "tail": {
      const { operands, value } = parseArguments(args, { valueFlags: ["-n", "-c"] });
      return { files: operands, hides: () => isGlimpse(value("-c", "--bytes")) };
    }
    default: {
      if (!FILTERS.includes(program)) return undefined;
      const { operands, has } = parseArguments(args);
      const isSilent = program.endsWith("diff") ? has("-q", "--brief") : /^(?:sort|base64)$/.test(program) && has("-o");
      return { files: operands, hides: () => isSilent };
    }
  }
}
