import { stepsOf } from "../../src/hook/shell/code/index.ts";
import { UNKNOWN } from "../../src/hook/shell/word.ts";

const VARIABLES = { HOME: "/home/u", PWD: "/work", TMPDIR: "/tmp" };

function lineOf(step) {
  if (step.kind === "cd") return `cd ${step.path}`;
  if (step.kind === "shell") return `sh: ${step.text.replace(/^output=\$\(\n(.*)\n\)$/s, "captured $1")}`;
  return step.argv
    .filter(({ text }) => text !== "--")
    .map(({ text, glob }) => (glob ? `{${text}}` : text))
    .join(" ");
}

/** The steps of some code on one line: a wildcard is in braces, and what is unknown is `?`. */
export function said(language, code, context = {}) {
  return stepsOf(language, code, { args: [], variable: (name) => VARIABLES[name] ?? UNKNOWN, ...context })
    .map(lineOf)
    .join("; ")
    .replaceAll(UNKNOWN, "?");
}
