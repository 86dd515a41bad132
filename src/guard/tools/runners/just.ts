// Reads the recipes that just would run.
import { nearest, parentOf, type Runner, resolvePath, type Shell, textsOf, tool, UNKNOWN, words } from "../kit.ts";
import { type Recipe, recipesFor } from "./recipes.ts";

const HEADER = /^@?([\w-]+)(?![\w-])((?:'[^']*'|"[^"]*"|[^:'"])*):(?!=)([^#]*)/;
const PARAMETER = /([*+]?)\$?([\w-]+)(?:=('[^']*'|"[^"]*"|\S+))?/g;

function parse(text: string) {
  const variables = new Map<string, string>();
  const recipes = new Map<string, { needs: string[]; lines: string[]; parameters: string; staysPut: boolean }>();
  const aliases = new Map<string, string>();
  let [lines, attributes] = [[] as string[], ""];
  for (const line of text.replace(/\\\r?\n\s*/g, " ").split(/\r?\n/)) {
    const [, alias, variable, value = ""] = /^(?:(alias)\s+|export\s+)?([\w-]+)\s*:=\s*(.*)/.exec(line) ?? [];
    const [, name, parameters = "", needs = ""] = HEADER.exec(line) ?? [];
    if (/^\s/.test(line)) lines.push(line.trim());
    else if (line[0] === "[") attributes += line;
    else if (variable) (alias ? aliases : variables).set(variable, value.trim());
    else if (name) {
      const needed = needs.replace(/\(\s*([\w-]+)[^)]*\)?/g, "$1").match(/[\w-]+/g) ?? [];
      lines = [];
      recipes.set(name, { needs: needed, lines, parameters, staysPut: attributes.includes("no-cd") });
      attributes = "";
    }
  }
  return { variables, aliases, recipes };
}

/** Strings, names and commands in backticks, joined by `+` or `/`. Anything else is not known. */
function evaluate(expression: string, variables: ReadonlyMap<string, string>, { budget }: Shell): string {
  const terms = expression.match(/'[^']*'|"[^"]*"|`[^`]*`|#.*|[\w-]+(?:\(\))?|[^\s+]/g) ?? [];
  const values = terms.map((term) => {
    if (/^["'#]/.test(term)) return term[0] === "#" ? "" : term.slice(1, -1);
    return term === "/" || term[0] === "`" ? term : variables.get(term);
  });
  for (const text of values) budget.spend("byte", text?.length);
  return values.includes(undefined) ? UNKNOWN : values.join("");
}

const ONLY_SHOWS = "-n --dry-run -l --list -s --show --summary --dump --evaluate --fmt -h --help --version";

const recipesRun: Runner = ({ operands, has, value, cwd, remote }, shell) => {
  if (remote || has(...words(ONLY_SHOWS))) return [];
  const named = value("-f", "--justfile")?.text;
  const found = nearest(named ? [named] : ["justfile", "Justfile", ".justfile"], cwd, shell);
  if (!found) return [];
  const { variables, aliases, recipes } = parse(found.text);
  const folder = resolvePath(cwd, value("-d", "--working-directory")?.text ?? parentOf(found.path));
  const values = new Map([["justfile_directory()", parentOf(found.path)]]);
  const rest = textsOf(operands);
  const given = new Map<string, string>();
  while (/^[\w-]+=/.test(rest[0] ?? "")) given.set(...((rest.shift() ?? "").split(/=(.*)/s, 2) as [string, string]));
  for (const [name, expression] of variables) values.set(name, given.get(name) ?? evaluate(expression, values, shell));

  const taken = new Map<string, Map<string, string>>();
  if (rest.length === 0) rest.push(...recipes.keys().take(1));
  for (let word = rest.shift(); word !== undefined; word = rest.shift()) {
    const name = aliases.get(word) ?? word;
    const own = taken.getOrInsert(name, new Map());
    for (const [, many, parameter = "", usual] of recipes.get(name)?.parameters.matchAll(PARAMETER) ?? []) {
      const text = rest.splice(0, many ? rest.length : 1).join(" ");
      own.set(parameter, text || (usual ? evaluate(usual, values, shell) : ""));
    }
  }
  function recipeOf(name: string): Recipe {
    const { needs = [], lines = [], staysPut } = recipes.get(name) ?? {};
    const isScript = lines[0]?.startsWith("#!") ?? false;
    const forShell = isScript && !/sh\b/.test(lines[0] ?? "") ? [] : lines;
    shell.budget.spend("word", values.size);
    const known = new Map([...values, ...(taken.get(name) ?? [])]);
    const fill = (line: string) => line.replace(/\{\{([^{}]*)\}\}/g, (_, inside) => evaluate(inside, known, shell));
    return { needs, lines: forShell.map(fill), folder: staysPut ? cwd : folder, isScript };
  }
  return recipesFor([...taken.keys()], found.path, recipeOf, shell);
};

export default tool({
  names: ["just"],
  valueFlags: words("-f --justfile -d --working-directory --shell --dotenv-path -E --color"),
  stopAtOperand: true,
  runs: [recipesRun],
  examples: ["just wipe src"],
});
