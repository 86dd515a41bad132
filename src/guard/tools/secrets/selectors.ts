// Programs whose pattern or script decides what they show of their input.
import { type Arguments, anyFits, type Invocation, parseArguments, type Word } from "../kit.ts";
import {
  addressesPlainLines,
  isPlainSetting,
  matchesOnlyNames,
  partsNameFromValue,
  picksPlainLines,
  seeksSecrets,
} from "./patterns.ts";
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

/** The script or pattern, which is the first operand unless a flag gives it, and the files. */
function scriptAndFiles(parsed: Arguments, ...flags: string[]): [string, Word[]] {
  const given = parsed.values(...flags).map(({ text }) => text);
  if (given.length > 0 || parsed.has("-f", "--file")) return [given.join("|"), parsed.operands];
  return [parsed.operands[0]?.text ?? "", parsed.operands.slice(1)];
}

export function grep({ program, args }: Invocation): Filter {
  const isGrep = program.endsWith("grep");
  const nameFlags = ["--include", "-g", "--glob", "--iglob"];
  const shared = "-e --regexp -f --file -m --max-count -A -B -C --context --after-context --before-context --exclude";
  const own = isGrep
    ? "--exclude-dir"
    : "-t --type -T --type-not -r --replace -M -j -G --color --sort --max-depth --ignore --ignore-file";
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
      const showsContext =
        parsed.has("-A", "-B", "-C", "--after-context", "--before-context", "--context") || anyFits(args, /^-\d+$/);
      return !showsContext && (/=\$$/.test(pattern) || picksPlainLines(pattern, secret));
    },
  };
}

export function sed({ args }: Invocation): Filter {
  const parsed = parseArguments(args, { valueFlags: ["-e", "--expression", "-f", "--file"] });
  const [script, files] = scriptAndFiles(parsed, "-e", "--expression");
  // A run of anything after the separator, and not in a group that the replacement could bring back.
  const dropsValue = /[=:].{0,40}?(?:\.|\])(?:\*|\\?\+)(?!\\?\))/.test(script) && !script.includes("&");
  const onlyEdits = isPlainSetting(/^s.\^?(\w+)=[^;|]*$/.exec(script)?.[1] ?? "");
  const masks = (dropsValue && !onlyEdits) || /\*\*\*|redact|masked|hidden/i.test(script);
  const isSilent = masks || parsed.has("-i", "--in-place");
  return { files, hides: (secret) => isSilent || (parsed.has("-n") && addressesPlainLines(script, secret)) };
}

/** With -p, or -n and a print, Perl is a sed. */
export function perl(invocation: Invocation): Filter | undefined {
  const { has, value } = parseArguments(invocation.args, { valueFlags: ["-e", "-E", "-M", "-I"] });
  const script = value("-e", "-E")?.text ?? "";
  if (!has("-p") && !(has("-n") && /\b(?:print|say)\s*(?:$|[;}]|\$_|if|unless)/.test(script))) return undefined;
  return sed({ ...invocation, args: invocation.args.map((word) => (word.text === "-E" ? { text: "-e" } : word)) });
}

export function awk({ args }: Invocation): Filter {
  const parsed = parseArguments(args, { valueFlags: ["-F", "-v", "-f", "-i"] });
  const [script, files] = scriptAndFiles(parsed);
  const printed = script.replace(/(?:length|substr)\([^)]{0,40}\)|\$2 ?(?:[!=]=|\?)/g, "n").match(/print[^;}]*/g) ?? [];
  const splits = partsNameFromValue(parsed.value("-F")) || /FS ?=/.test(script);
  const showsValue = (statement: string) =>
    /^print\s*$|\$(?!1\b)/.test(statement) || (!splits && /\$1/.test(statement));
  const masks = /\$2 ?= ?"|sub\(\/=\.[*+]/.test(script);
  const isSilent = masks || parsed.has("-i") || (printed.length > 0 && !printed.some(showsValue));
  return { files, hides: (secret) => isSilent || addressesPlainLines(script, secret) };
}

export function jq({ program, args }: Invocation): Filter {
  const bindsName = (at: number) => /^--(?:arg|argjson|slurpfile|rawfile)$/.test(args[at]?.text ?? "");
  const own = args.filter((_, at) => !bindsName(at - 1) && !bindsName(at - 2));
  const parsed = parseArguments(own, { valueFlags: ["-f", "--indent", "-o"] });
  const { operands } = parsed;
  const queryWord = operands.find(({ text }) => text !== "e" && text !== "eval");
  const query = queryWord?.text.trim() ?? "";
  const isShape = /(?:^|[\s|(])(?:keys|keys_unsorted|length|type|empty|paths|has\([^)]{0,80}\))[[\])]*$/.test(query);
  const isPlain = query.split(",").every((path) => isPlainSetting(path.trim()));
  const hasNoQuery = program === "yq" && operands.length === 1 && !query.startsWith(".");
  const files = operands.slice(hasNoQuery ? 0 : operands.indexOf(queryWord as Word) + 1);
  return { files, hides: () => isShape || isPlain || parsed.has("-i") };
}
