// What make and just have in common.
import { literal, type Shell, type Start } from "../kit.ts";

export interface Recipe {
  needs: string[];
  lines: string[];
  folder: string;
  /** One shell runs all of its lines. */
  isScript: boolean;
}

/** Unless it is one script, each line has a shell of its own, and a failure ends the recipe if the line has no `-`. */
function scriptOf({ lines, isScript }: Recipe): string {
  const bare = (line: string) => line.replace(/^[\s@+-]+/, "");
  if (isScript) return lines.map(bare).join("\n");
  const alone = (line: string) => (/^[\s@+]*-/.test(line) ? `{ ( ${bare(line)}\n) || :; }` : `( ${bare(line)}\n)`);
  const commands = lines.filter((line) => /^[^#]/.test(bare(line)));
  return commands.map(alone).join(" && ");
}

/** The recipes in `file` for the goals and all that they need, each once and after what it needs. */
export function recipesFor(goals: string[], file: string, recipeOf: (name: string) => Recipe, { budget }: Shell) {
  const seen = new Set<string>();
  return goals.flatMap(function visit(name): Start[] {
    if (seen.has(name)) return [];
    seen.add(name);
    const recipe = recipeOf(name);
    const needed = budget.nest(() => recipe.needs.flatMap(visit));
    const [code, cwd] = [literal(scriptOf(recipe)), literal(recipe.folder)];
    return code.text ? [...needed, { code, language: "shell", cwd, file: `${file}#${name}` }] : needed;
  });
}
