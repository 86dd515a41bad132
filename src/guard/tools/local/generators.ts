// Programs that write a whole folder: a new project, a site, a client library.

import { type Command, type Effect, literal, tool, words } from "../kit.ts";
import { emptied, makesLast, SCAFFOLD } from "./shared.ts";

/** The folder is the value of one of these flags, or without flags the operand after the pattern's. */
const into =
  (clears: boolean, ...flags: string[]) =>
  ({ value, rest }: Command): Effect[] => {
    const folder = flags.length > 0 ? value(...flags) : (rest[0] ?? literal("."));
    return folder ? [{ kind: "fill", folder, clears }] : [];
  };
const clears = (...flags: string[]) => into(true, ...flags);
const writes = (...flags: string[]) => into(false, ...flags);

export default [
  tool({
    names: ["venv", "virtualenv"],
    valueFlags: ["-p", "--python", "--prompt"],
    prepares: makesLast,
    ...SCAFFOLD,
    uses: { "--clear": ({ rest }) => emptied(rest.at(-1)) },
    examples: { match: ["python -m venv --clear ."], pass: ["virtualenv --clear .venv"] },
  }),
  tool({
    names: ["vite", "create-vite"],
    valueFlags: ["-t", "--template", "--outDir"],
    ...SCAFFOLD,
    uses: {
      "vite: --emptyOutDir": ({ value }) => emptied(value("--outDir")),
      "create-vite: --overwrite": ({ rest }) => emptied(rest[0]),
    },
    examples: {
      match: ["npx create-vite src --overwrite", "vite build --outDir src --emptyOutDir"],
      pass: ["create-vite ."],
    },
  }),
  tool({
    names: words(
      "mkdocs jekyll hugo typedoc tsup webpack vue degit rails ng copier cookiecutter openapi-generator-cli",
    ),
    valueFlags: words("-d --site-dir --destination --out --out-dir -o --output --output-path --output-dir --directory"),
    id: "files.generate",
    summary: "A generator replaces what is in its folder, and outside the project no checkpoint holds that.",
    uses: {
      "mkdocs: build !--dirty": clears("-d", "--site-dir"),
      "jekyll: build|b|clean": clears("-d", "--destination"),
      "hugo: --cleanDestinationDir": clears("-d", "--destination"),
      "typedoc:": clears("--out"),
      "tsup: --clean": clears("-d", "--out-dir"),
      "webpack: --output-clean": clears("-o", "--output-path"),
      "vue: create -f|--force": clears(),
      "degit: * -f|--force": writes(),
      "rails: new -f|--force": writes(),
      "ng: new -f|--force": writes("--directory"),
      "copier: copy * -f|--force|-w|--overwrite": writes(),
      "cookiecutter: -f|--overwrite-if-exists": writes("-o", "--output-dir"),
      "openapi-generator-cli: generate !-s|--skip-overwrite": writes("-o", "--output"),
    },
    examples: {
      match: ["mkdocs build -d ~/Documents", "npx degit acme/starter ~/other --force", "rails new ~/other -f"],
      pass: ["mkdocs build -d site", "npx degit acme/starter ~/new --force", "rails new ~/other"],
    },
  }),
];
