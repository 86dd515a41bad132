import { isSecretVariable } from "../../secret-names.ts";
import { type Arguments, parseArguments } from "../../shell/arguments.ts";
import { type Invocation, TOOL } from "../../shell/invocation.ts";
import type { Word } from "../../shell/word.ts";
import type { Secret } from "./secret.ts";

/** What a program that copies text to its output does with it. */
export interface Filter {
  files: Word[];
  recursive?: boolean;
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
  "git", "openssl", "tar", "zip", "gzip", "bzip2", "xz", "zstd",
];

const SUGGESTS_SECRETS =
  /key|tok|secret|pass|cred|auth|api|private|aws|azure|openai|anthropic|gemini|stripe|supabase|github|gh_|slack|twilio|database|db_|postgres|mongo|redis/i;
const PLAIN_SETTING =
  /(?:^|[_.])(?:port|host|hostname|env|debug|level|model|region|endpoint|mode|version|name|id|email|type|user|username|enabled|path|dir|tz|server|context|namespace|metadata|labels|annotations|registry|base_url|api_url|expir\w+)$|^(?:next_|expo_)?public_/i;

/** Whether a search can only pick lines that hold no secret. */
function picksPlainLines(pattern: string, { kind }: Secret): boolean {
  if (/^\^?\\\[/.test(pattern)) return true;
  return pattern.split(/\\?\|/).every((choice) => {
    const name = choice.replace(/\\[bs<>]\*?|\.\*$|[\\^$()=:]/g, "");
    if (!/^[\w-]+$/.test(name) || isSecretVariable(name)) return false;
    if (PLAIN_SETTING.test(name)) return true;
    return !SUGGESTS_SECRETS.test(name) && (kind === "environment" || pattern.endsWith("="));
  });
}

/** Whether `grep -o` stops before the value. */
function matchesOnlyNames(pattern: string): boolean {
  const outsideSets = pattern.replace(/\[\^[^\]]{0,20}=[^\]]{0,20}\]|\[[\w-]{1,20}\]|\(\?==\)/g, "");
  return /^\^|=$|^[A-Z_|]+$/.test(pattern) && !/=[^|)]|\.[*+{]|\[\^|\\S/.test(outsideSets);
}

/** The script or pattern, which is the first operand unless a flag gives it, and the files. */
function scriptAndFiles(parsed: Arguments, ...flags: string[]): [string, Word[]] {
  const given = parsed.values(...flags).map(({ text }) => text);
  if (given.length > 0 || parsed.has("-f", "--file")) return [given.join("|"), parsed.operands];
  return [parsed.operands[0]?.text ?? "", parsed.operands.slice(1)];
}

function grep({ program, args }: Invocation): Filter {
  const isGrep = program.endsWith("grep");
  const nameFlags = ["--include", "-g", "--glob", "--iglob"];
  const others = "-e --regexp -f --file -m -A -B -C --exclude --exclude-dir --ignore --ignore-file".split(" ");
  const parsed = parseArguments(args, { valueFlags: [...nameFlags, ...others, ...(isGrep ? [] : ["-t", "-T", "-r"])] });
  const [pattern, files] = scriptAndFiles(parsed, "-e", "--regexp");
  const names = parsed.values(...nameFlags).filter(({ text }) => !text.startsWith("!"));
  return {
    files: [...files, ...names.map(({ text }) => ({ text, glob: true }))],
    recursive: !isGrep || parsed.has("-r", "-R", "--recursive"),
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
  return { files, hides: () => masks || parsed.has("-i", "--in-place") };
}

function awk({ args }: Invocation): Filter {
  const parsed = parseArguments(args, { valueFlags: ["-F", "-v", "-f", "-i"] });
  const [script, files] = scriptAndFiles(parsed);
  const printed = script.replace(/(?:length|substr)\([^)]{0,40}\)|\$2 ?(?:[!=]=|\?)/g, "n").match(/print[^;}]*/g) ?? [];
  const splits = parsed.has("-F") || /FS ?=/.test(script);
  const showsValue = (statement: string) =>
    /^print\s*$|\$(?!1\b)/.test(statement) || (!splits && /\$1/.test(statement));
  const masks = /\$2 ?= ?"|sub\(\/=\.[*+]/.test(script);
  return { files, hides: () => masks || parsed.has("-i") || (printed.length > 0 && !printed.some(showsValue)) };
}

function jq({ program, args }: Invocation): Filter {
  const parsed = parseArguments(args, { valueFlags: ["-f", "--indent", "-o"] });
  const { operands } = parsed;
  const query = (operands.find(({ text }) => text !== "e" && text !== "eval")?.text ?? "").trim();
  const isShape = /(?:^|[\s|(])(?:keys|keys_unsorted|length|type|empty|paths|has\([^)]{0,80}\))[[\])]*$/.test(query);
  const isPlain = query.split(",").every((path) => PLAIN_SETTING.test(path.trim()) && !/secret|key/i.test(path));
  return {
    files: operands.slice(program === "yq" && operands.length === 1 && !query.startsWith(".") ? 0 : 1),
    hides: () => isShape || isPlain || parsed.has("-i"),
  };
}

/** The first few characters tell which key it is and give nothing away. */
function isGlimpse(length: Word | undefined): boolean {
  return Number(length?.text.replace(/^1?-/, "")) <= 12;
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
