import { EXPOSURE_RULES } from "./exposure/index.ts";
import { GIT_RULES } from "./git/index.ts";
import { LOCAL_RULES } from "./local/index.ts";
import { REMOTE_RULES } from "./remote/index.ts";
import { ANY_PROGRAM, type Rule } from "./rule.ts";

export const BUILT_IN_RULES: readonly Rule[] = [...LOCAL_RULES, ...GIT_RULES, ...REMOTE_RULES, ...EXPOSURE_RULES];

export function rulesFor(program: string, rules: readonly Rule[]): Rule[] {
  return rules.filter(({ match }) =>
    typeof match.program === "string"
      ? match.program === program || match.program === ANY_PROGRAM
      : match.program.includes(program),
  );
}
