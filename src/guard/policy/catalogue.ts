import { LAYERS, type Layer, type Settings } from "../../config/settings.ts";
import { didYouMean } from "../../text/nearest.ts";
import { Problem } from "../../text/problem.ts";
import { UNKNOWN } from "../shell/word.ts";
import { type Action, describeCall } from "../tool-call.ts";
import { allRecords } from "../tools/records.ts";
import { ANY_PROGRAM, type Rule, type Tool } from "../tools/tool.ts";
import { higher, type Tier } from "../verdict.ts";
import { toRule } from "./command-pattern.ts";
import type { Effective } from "./effective.ts";
import { isOwnRule } from "./policy.ts";

/** A rule as people read about it. */
export interface RuleEntry {
  id: string;
  source: "built-in" | Layer;
  /** Absent where it depends on the arguments or on what would be lost. */
  tier?: Tier;
  /** What `hooks.tiers` makes of it. */
  changedTo?: Tier;
  /** Empty for a rule that looks at every program. */
  programs: string[];
  /** An own rule's pattern. */
  command?: string;
  summary: string;
  instead?: string;
  examples: { match: string[]; pass: string[] };
}

/** The tiers that a rule can give, with undefined for one that only the call can tell. */
function tiersOf({ uses = {}, destroys, effect, refine }: Rule): (Tier | undefined)[] {
  const outcomes = [...Object.values(uses), destroys, effect, refine].flatMap((outcome): unknown => outcome ?? []);
  return outcomes.map((outcome) => (typeof outcome === "string" ? "high" : (outcome as { tier?: Tier }).tier));
}

const describeExample = (example: string | Action) =>
  typeof example === "string" ? example : describeCall({ tool: "", cwd: "", actions: [example] });

/** One entry for each id, with the programs and examples of all the records that share it. */
export function describeRules(records: readonly Tool[]): RuleEntry[] {
  const parts = records.flatMap(({ names, rules = [] }) => rules.map((rule) => ({ ...rule, names })));
  return [...Map.groupBy(parts, ({ id }) => id)].map(([id, shared]) => {
    const [tier, ...otherTiers] = new Set(shared.flatMap(tiersOf));
    const programs = new Set(shared.flatMap(({ names }) => names)).difference(new Set([ANY_PROGRAM, UNKNOWN]));
    const ways = shared.flatMap(({ instead = {} }) => (typeof instead === "string" ? instead : Object.values(instead)));
    const examples = (kind: "match" | "pass") => shared.flatMap((rule) => rule.examples[kind]).map(describeExample);
    return {
      id,
      source: "built-in",
      tier: otherTiers.length === 0 ? tier : undefined,
      programs: [...programs],
      summary: shared[0]?.summary ?? "",
      instead: ways[0],
      examples: { match: examples("match"), pass: examples("pass") },
    };
  });
}

/** The built-in rules, then the user's and the project's. */
export function listRules({ rules, tiers, anchors }: Effective): RuleEntry[] {
  const own = rules.flatMap((rule) => {
    const { scope: source, tier, command } = rule;
    return describeRules([toRule(rule, anchors)]).map((entry) => ({ ...entry, source, tier, command }));
  });
  return [...describeRules(allRecords()), ...own].map((entry) => {
    const wishes = tiers.filter(({ rule }) => rule === entry.id).map(({ tier }) => tier);
    return wishes.length > 0 ? { ...entry, changedTo: wishes.reduce(higher, "none") } : entry;
  });
}

/** The rule with this id, or else the rules of this family or program. */
export function selectRules(entries: readonly RuleEntry[], name: string): RuleEntry[] {
  const found = entries.filter(({ id, programs }) => `${id}.`.startsWith(`${name}.`) || programs.includes(name));
  if (found.length > 0) return found;
  const hint = didYouMean(name, ["test", "list", ...entries.flatMap(({ id, programs }) => [id, ...programs])]);
  throw new Problem(`no rule, family or program is called "${name}"${hint}`);
}

/** One sentence for each id in `tiers` or in an exception that no rule has: it would change nothing, in silence. */
export function unknownRuleIds({ rules, tiers, exceptions }: Effective, settings: Settings): string[] {
  const known = [
    ...allRecords().flatMap(({ rules = [] }) => rules.map(({ id }) => id)),
    ...rules.map(({ scope, id }) => `${scope}.${id}`),
    ...LAYERS.flatMap((scope) => [`${scope}.custom`, `${scope}.protected-path`, `${scope}.protected-branch`]),
  ];
  const uses = [
    ...tiers.map(({ rule, scope }) => ({ id: rule, scope, key: "tiers" })),
    ...exceptions.flatMap(({ rules = [], scope }) => rules.map((id) => ({ id, scope, key: "exceptions" }))),
  ];
  // One file may name a rule of the other, which exists only in some projects or for some people.
  const isElsewhere = (id: string, scope: Layer) => isOwnRule(id) && !id.startsWith(`${scope}.`);
  return uses
    .filter(({ id, scope }) => !known.includes(id) && !isElsewhere(id, scope))
    .slice(0, 10)
    .map(({ id, scope, key }) => {
      const hint = known.includes(`${scope}.${id}`) ? `; did you mean "${scope}.${id}"?` : didYouMean(id, known);
      return `${settings[scope]?.path}: hooks.${key} names "${id}", which is no rule's id${hint}`;
    });
}
