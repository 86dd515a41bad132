import { type Command, literal, nameOf, TOOL, textsOf, type Word } from "../kit.ts";
import { contentsOf, inputOf } from "../remote/input.ts";
import { hidesInput } from "./flow.ts";

export const WRITERS = [TOOL.write, TOOL.edit, "echo", "printf", "cat", "tee", "sed", "perl", "cp", "mv", "install"];

/** What a line editor looks for, in order to replace or delete it. */
const SOUGHT = /\bs([/|#,@]).{0,500}?\1|\/[^/\n]{1,500}\/d\b/g;

interface Writing {
  files: Word[];
  /** All that may end up in them, as far as it is known. It may take reading a file. */
  text(): string;
}

/** What one of WRITERS puts into files. */
export function writtenBy(command: Command): Writing {
  const { program, args, operands, output, has } = command;
  const redirected = output.to === "file" ? [output.target] : [];
  const typed = () => [...textsOf(args), ...(hidesInput(command) ? [] : inputOf(command))].join("\n");
  if (program === TOOL.write || program === TOOL.edit) {
    // Inline code does not say what it writes, so all of its text counts.
    return { files: args, text: () => (command.stdin ?? command.earlier().find(({ code }) => code)?.code)?.text ?? "" };
  }
  if (["cp", "mv", "install"].includes(program)) {
    const [destination = literal(""), ...sources] = operands.toReversed();
    const inside = sources.map(({ text }) => literal(`${destination.text}/${nameOf(text)}`));
    return { files: [destination, ...inside], text: () => contentsOf(command, sources).join("\n") };
  }
  if (program === "cat")
    return { files: redirected, text: () => [typed(), ...contentsOf(command, operands)].join("\n") };
  const edits = program === "sed" || program === "perl";
  const inPlace = program === "tee" || (edits && has("-i", "--in-place"));
  const files = [...redirected, ...(inPlace ? operands.slice(edits ? 1 : 0) : [])];
  return { files, text: () => (edits ? typed().replace(SOUGHT, " ") : typed()) };
}
