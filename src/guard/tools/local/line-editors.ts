import { type Command, type Start, textsOf, tool, UNKNOWN, type Word } from "../kit.ts";
import { passedOn } from "./filters.ts";

const STRING = /"((?:[^"\\]|\\.)*)"/g;
const SYSTEM_CALL = /"(?:[^"\\\n]|\\.)*"|\bsystem\s*\(((?:"(?:[^"\\\n]|\\.)*"|[^")])*)\)/g;
const ONLY_PRINTS = /^[^{}]*\{\s*printf?\s*\(?("(?:[^"\\]|\\.)*"[^;|>{}]*?)\)?;?\s*\}\s*$/;
const LONGEST_PROGRAM = 4096;

const programOf = ({ operands: [first] }: Command) => (first && first.text.length <= LONGEST_PROGRAM ? first.text : "");

/** An awk expression as text: its strings, with whatever stands between them unknown. */
function spelt(expression: string): string {
  const pieces = expression.split(STRING).map((piece, index) => {
    if (index % 2 === 1) return piece.replaceAll("\\n", "\n").replace(/\\(.)/g, "$1").replaceAll("%s", UNKNOWN);
    return piece.replace(/[^,]*[^,\s][^,]*/g, UNKNOWN).replaceAll(",", " ");
  });
  return pieces.join("");
}

/** The command lines that an awk program hands to `system`. */
function awkCommands(command: Command): Start[] {
  return [...programOf(command).matchAll(SYSTEM_CALL)].flatMap(([, argument]) =>
    argument ? { code: { text: spelt(argument), from: [command] }, language: "shell" } : [],
  );
}

/** Each line that `awk '{print "rm " $1}'` or `sed 's/^/rm /'` prints. */
function editedLine(command: Command): Word | undefined {
  const isSed = command.program.endsWith("sed");
  const program = programOf(command);
  const [, printed] = (isSed ? /^s\/\^?(?:\.\*|\\?\(\.\*\\?\))?\/([a-z]+ [^/]*)\/$/ : ONLY_PRINTS).exec(program) ?? [];
  if (!printed) return undefined;
  const filled = isSed ? printed.replace(/&|\\1/g, UNKNOWN) : spelt(printed);
  return { text: `${filled}${filled.includes(UNKNOWN) ? "" : UNKNOWN}\n`, from: [command] };
}

const SED_PRINTS = /^(?:(?:\d+|\$|\/[^/]*\/)(?:,(?:\+?\d+|\$|\/[^/]*\/))?p;?\s*)+$/;

function onlyPrints({ args }: Command): boolean {
  const [flag, script = "", ...files] = textsOf(args);
  return flag === "-n" && SED_PRINTS.test(script) && !files.some((text) => text.startsWith("-"));
}

export default [
  tool({
    names: ["sed", "gsed"],
    reads: onlyPrints,
    prints: editedLine,
    prepares: passedOn,
    examples: ["echo a | sed 's/.*/rm -r src/' | sh"],
  }),
  tool({
    names: ["awk", "gawk", "mawk"],
    valueFlags: ["-F", "-v", "-f"],
    runs: [awkCommands],
    prints: editedLine,
    prepares: passedOn,
    examples: [`awk 'BEGIN { system("rm -r src") }'`],
  }),
];
