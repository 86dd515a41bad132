import type { Invocation } from "../../shell/invocation.ts";
import { anyFits } from "../../shell/word.ts";

const VALUE_PARAMETERS = /^[-/](?:ex\w*|ep|w\w*|v\w*|in\w*|if|o\w*|config\w*|settings\w*)$/i;

function abbreviates(word: string, parameter: string): boolean {
  return /^(?:--?|\/)\w/.test(word) && parameter.startsWith(word.replace(/^(?:--?|\/)/, "").toLowerCase());
}

/** The code that `powershell`, `pwsh` or `cmd` would run with these arguments. */
export function windowsCode(
  program: string,
  args: readonly string[],
): { language: "powershell" | "cmd"; text: string } | undefined {
  if (program === "cmd") {
    // Git Bash needs the slash doubled.
    const start = args.findIndex((word) => /^\/\/?[ck]$/i.test(word));
    if (start < 0) return undefined;
    const words = args.slice(start + 1);
    const quoted = words.map((word) => (words.length > 1 && /^[^"]*\s[^"]*$/.test(word) ? `"${word}"` : word));
    return { language: "cmd", text: quoted.join(" ") };
  }
  if (program !== "powershell" && program !== "pwsh") return undefined;
  for (let at = 0; at < args.length; at++) {
    const word = args[at] as string;
    if (abbreviates(word, "file")) return undefined;
    if (abbreviates(word, "encodedcommand") || word.toLowerCase() === "-ec") {
      return { language: "powershell", text: Buffer.from(args[at + 1] ?? "", "base64").toString("utf16le") };
    }
    const isCommand = abbreviates(word, "command");
    if (isCommand || !word.startsWith("-")) {
      const text = args.slice(isCommand ? at + 1 : at).join(" ");
      return text === "-" || (!isCommand && /\.ps1$/i.test(word)) ? undefined : { language: "powershell", text };
    }
    if (VALUE_PARAMETERS.test(word)) at++;
  }
  return undefined;
}

const CMDLET = /^(?:(?:Remove|Get|Set|Clear|Move|Copy|Invoke|Format|Stop|Restart)-[A-Z][A-Za-z]+|remove-item|iex)$/;

/** The Windows shell that a command was written for, going by programs that only it has. */
export function windowsDialectOf(programs: readonly Invocation[]): "powershell" | "cmd" | undefined {
  if (programs.some(({ program }) => CMDLET.test(program))) return "powershell";
  const deletesWithSwitch = ({ program, args }: Invocation) =>
    /^(?:rd|rmdir|del|erase)$/i.test(program) && anyFits(args, /^(?:\/[sqf])+$/i);
  return programs.some(deletesWithSwitch) ? "cmd" : undefined;
}
