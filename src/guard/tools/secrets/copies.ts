import { type Invocation, isKnown, parseArguments, resolvePath, type Word } from "../kit.ts";
import { type Secret, secretAmong } from "./secret.ts";

const COPIERS = ["cp", "mv", "ln", "install"];

/** The secret that `maker` copies or packs into a file that `isFile` accepts. */
function secretPutBy(maker: Invocation, isFile: (word: Word | undefined) => boolean): Secret | undefined {
  const { program, args } = maker;
  const copies = COPIERS.includes(program);
  if (!copies && program !== "tar" && program !== "zip") return undefined;
  // For zip, every word after -x is left out.
  const end = program === "zip" ? args.findIndex(({ text }) => text === "-x" || text === "--exclude") : -1;
  const { operands } = parseArguments(end < 0 ? args : args.slice(0, end), { valueFlags: ["--exclude", "-C"] });
  const isMade = copies ? isFile(operands.at(-1)) : operands.slice(0, 2).some(isFile);
  const sources = operands.filter((word) => !isFile(word));
  return isMade ? secretAmong(sources, maker, true) : undefined;
}

/**
 * The secret that the same command has just put into one of `files`, under whatever name. `printedBy` gives the secret
 * in a program's output.
 */
export function copiedSecret(
  reader: Invocation,
  files: readonly Word[],
  printedBy: (program: Invocation) => Secret | undefined,
): Secret | undefined {
  if (files.length === 0) return undefined;
  const paths = new Set(files.filter(isKnown).map(({ text }) => resolvePath(reader.cwd, text)));
  for (const maker of reader.earlier()) {
    const isFile = (word: Word | undefined) => word !== undefined && paths.has(resolvePath(maker.cwd, word.text));
    const secret =
      maker.output.to === "file" && isFile(maker.output.target) ? printedBy(maker) : secretPutBy(maker, isFile);
    if (secret) return secret;
  }
  return undefined;
}
