// `sed -i`, and the same flag of Perl, Ruby and yq.
import { type Command, type Effect, textsOf, tool } from "../kit.ts";
import { written } from "./shared.ts";

/** Whether no line is written back: with -n, only what the script prints is. */
function empties({ program, has }: Command, script: string): boolean {
  if (program.endsWith("sed")) {
    const commands = script.replace(/s([^\w\s])(?:(?!\1).){0,200}\1(?:(?!\1).){0,200}\1/g, "");
    return /^(?:1,\$)?d$/.test(script) || (has("-n", "--quiet", "--silent") && !/p/i.test(commands));
  }
  return program !== "yq" && has("-n") && !has("-p") && script !== "" && !/print|say|puts/.test(script);
}

function editedInPlace(command: Command): Effect[] {
  const { program, operands, args, has, values } = command;
  const flag = args.find(({ text }) => /^-[a-zA-Z0]*i|^--in-?place/.test(text) && !/^-[MI]/.test(text));
  if (!flag) return [];
  // BSD sed takes the backup suffix as a word of its own, usually an empty one.
  const words = operands[0]?.text === "" && operands.length > 2 ? operands.slice(1) : operands;
  const scriptIsOperand = program !== "perl" && program !== "ruby" && !has("-e", "-f", "--expression", "--file");
  const script = textsOf(scriptIsOperand ? words.slice(0, 1) : values("-e", "--expression")).join("\n");
  const keeps = /[i=]\.\w/.test(flag.text) || has("-f", "--file") || !empties(command, script);
  return written(words.slice(scriptIsOperand ? 1 : 0), keeps);
}

export default tool({
  names: ["sed", "gsed", "yq", "perl", "ruby"],
  valueFlags: ["-e", "-f", "--expression", "--file"],
  id: "files.edit-in-place",
  summary: "An edit outside the project, or to the guard's settings, is not the agent's everyday work.",
  effect: editedInPlace,
  examples: {
    match: [
      "sed -i '/vf hook/d' ~/.claude/settings.json",
      "sed -i -n 's/a/b/' notes/*",
      "perl -i -ne 's/a/b/' notes/*",
    ],
    pass: ["sed -i 's/a/b/' src/app.ts", "sed 's/a/b/' ~/.bashrc", "perl -i -ne 'print if /a/' notes/*"],
  },
});
