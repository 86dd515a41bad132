import { trustProblems } from "../../config/trust.ts";
import { listRules, type RuleEntry, selectRules } from "../../guard/policy/catalogue.ts";
import { guardProblems, tryExamples } from "../../guard/policy/checks.ts";
import { type Effective, effectiveSettings } from "../../guard/policy/effective.ts";
import { ANY_HOST } from "../../guard/tools/tool.ts";
import { HOSTS } from "../../hosts/index.ts";
import { count } from "../../text/phrases.ts";
import { oneLine } from "../../text/printable.ts";
import { command, currentSettings, type ExitCode, JSON_FLAG } from "../command.ts";
import { print, printJson, printTable, warn } from "../output.ts";

function tierOf({ tier, changedTo }: RuleEntry): string {
  return `${tier ?? "varies"}${changedTo ? ` -> ${changedTo}` : ""}`;
}

function printRule(entry: RuleEntry): void {
  const { id, source, programs, command, summary, instead, examples } = entry;
  const labelled = (label: string, lines: string[]) => lines.map((line, index) => [index ? "" : label, oneLine(line)]);
  print(`${id}: ${oneLine(summary)}\n`);
  printTable([
    ["From", source],
    ["Tier", tierOf(entry)],
    command ? ["Pattern", oneLine(command)] : ["Programs", programs.join(", ") || "any"],
    ...labelled("Safer", instead ? [instead] : []),
    ...labelled("Matches", examples.match),
    ...labelled("Passes", examples.pass),
  ]);
}

function printList(entries: readonly RuleEntry[]): void {
  printTable(entries.map((entry) => [entry.id, tierOf(entry), oneLine(entry.summary)]));
}

function printAdjustments({ exceptions, protectedPaths, protectedBranches, custom }: Effective): void {
  const sections = {
    Exceptions: exceptions.map(({ scope, command, rules, in: folder, on }) => {
      const limits = [rules && `for ${rules.join(", ")}`, folder && `in ${folder}`, on && `on ${on}`];
      return [scope, command, limits.filter(Boolean).join(", ")];
    }),
    "Protected paths": protectedPaths.map(({ scope, tier, path }) => [scope, tier, path]),
    "Protected branches": protectedBranches.map(({ scope, pattern }) => [scope, pattern]),
    "Custom patterns": custom.map(({ scope, risk, name, kind, pattern }) => [scope, risk, name, `${kind}: ${pattern}`]),
  };
  for (const [title, rows] of Object.entries(sections).filter(([, rows]) => rows.length > 0)) {
    print(`\n${title}`);
    printTable(rows.map((row) => ["", ...row.map((cell) => oneLine(cell))]));
  }
}

async function showRules(name: string | undefined, json: boolean | undefined): Promise<ExitCode> {
  const settings = await currentSettings();
  const effective = await effectiveSettings(settings);
  const problems = await guardProblems(settings);
  for (const problem of problems) warn(oneLine(problem));
  const named = (program: string) => (program === ANY_HOST ? HOSTS.flatMap(({ programs }) => programs) : program);
  const all = listRules(effective).map((entry) => ({ ...entry, programs: entry.programs.flatMap(named) }));
  const entries = name === undefined ? all : selectRules(all, name);
  const exact = entries.find(({ id }) => id === name);
  const { exceptions, protectedPaths, protectedBranches, custom } = effective;
  if (json) printJson(exact ?? { rules: entries, exceptions, protectedPaths, protectedBranches, custom, problems });
  else if (exact) printRule(exact);
  else {
    printList(entries);
    if (name === undefined) printAdjustments(effective);
  }
  return 0;
}

const list = command({
  description: "List them all, as `vf rules` alone does",
  args: JSON_FLAG,
  run: ({ json }) => showRules(undefined, json),
});

const test = command({
  description: "Check the settings, and the examples of your own rules and exceptions",
  args: JSON_FLAG,
  async run({ json }): Promise<ExitCode> {
    const settings = await currentSettings();
    const untrusted = trustProblems(settings);
    const problems = (await guardProblems(settings)).filter((problem) => !untrusted.includes(problem));
    const examples = await tryExamples(settings);
    const failed = examples.filter(({ ok }) => !ok);
    const ok = failed.length === 0 && problems.length === 0;
    for (const problem of untrusted) warn(oneLine(problem));
    if (json) printJson({ ok, problems, examples });
    else {
      for (const problem of problems) print(`FAIL ${oneLine(problem)}`);
      for (const { of, expected, command } of failed) {
        print(`FAIL ${oneLine(of)} ${expected === "match" ? "should match" : "should not match"}: ${oneLine(command)}`);
      }
      const held = `${examples.length - failed.length} of ${count(examples.length, "example")} held`;
      print(
        `${examples.length > 0 ? held : "No examples to try"}; ${count(problems.length, "problem")} in the settings.`,
      );
    }
    return ok ? 0 : 1;
  },
});

export const rules = command({
  description: "List the built-in rules and your own, or show one",
  args: {
    name: { type: "positional", required: false, description: "A rule's id, a family such as git, or a program" },
    ...JSON_FLAG,
  },
  subCommands: { list: () => list, test: () => test },
  run: ({ name, json }) => showRules(name, json),
});
