import * as v from "valibot";
import { type Block, readBlock, setting } from "./block.ts";
import { isObject } from "./json.ts";
import type { Settings, SettingsFile } from "./settings.ts";

const MAX_ENTRIES = 500;
const MAX_CUSTOM = 32;

/** The rule families of VibeFlow, whose `templates` key chose among them. */
const TEMPLATES = ["block-destructive", "flag-installs", "protect-secrets", "protect-config", "workspace-guard"];

/** What is kept on the user's disk is not a repository's to decide. */
const USER_ONLY = ["history", "undo", "undoMaxDays", "undoMaxMegabytes"];

const about = <S extends v.GenericSchema>(schema: S, description: string) => v.pipe(schema, v.description(description));
const list = <S extends v.GenericSchema>(item: S, description: string) => setting(v.array(item), description, []);

const Text = v.pipe(v.string(), v.regex(/\S/, "it is empty"), v.maxLength(400, "it is longer than 400 characters"));
const RaisedTier = v.picklist(["medium", "high", "critical"]);
const Flag = v.pipe(v.string(), v.regex(/^--?[^\s-]\S*$/, "a flag is one word that starts with a dash"));
const Amount = v.pipe(v.number(), v.gtValue(0, "it must be above 0"));

const CommandPattern = v.pipe(
  Text,
  v.check(
    (text) => !/(?:^|\s)(?:&&?|\|\|?|>>?|<)(?:\s|$)|;(?:\s|$)/.test(text.replace(/"[^"]*"|'[^']*'/g, "x")),
    "a pattern describes one program, without pipes, redirects or lists",
  ),
  v.check(
    (text) => !/^\s*(?:[\^(-]|\w+=)|\\[sbwd][+*]/.test(text),
    "a pattern is a program's name and its arguments, with * as a wildcard, and no regular expression",
  ),
);

const Examples = setting(
  v.strictObject({
    match: list(v.string(), "Commands that it must apply to."),
    pass: list(v.string(), "Commands that it must not apply to."),
  }),
  "Checked by `vf rules test`. They are analysed, never run.",
);

const Folder = setting(Text, "Only in this folder or below it: absolute, from ~, or from the project's root.");

const OwnRuleSchema = v.strictObject({
  id: about(
    v.pipe(v.string(), v.regex(/^[\w.-]{1,80}$/, "an id is up to 80 letters, digits, dots, dashes and underscores")),
    "Findings carry it as user.ID or project.ID.",
  ),
  command: about(
    CommandPattern,
    "A program, its leading operands and flags it must have: `prisma migrate reset|deploy`.",
  ),
  anyFlag: setting(v.array(Flag), "At least one of these flags must be given."),
  noFlag: setting(v.array(Flag), "Flags that make it harmless, such as --dry-run."),
  in: Folder,
  tier: setting(RaisedTier, "medium is logged, high needs a person, critical is blocked.", "high"),
  reason: setting(Text, "What the command does, for the prompt or the refusal."),
  instead: setting(Text, "A safer command."),
  examples: Examples,
});

const ExceptionSchema = v.strictObject({
  command: about(CommandPattern, "The whole command, word for word. End it with ... to admit further arguments."),
  rules: setting(v.pipe(v.array(Text), v.minLength(1, "it names no rule")), "Only these rules' findings."),
  in: Folder,
  on: setting(Text, "The ssh host or container where it runs. Without this, only on this machine."),
  reason: setting(Text, "Why it is safe here, for the log."),
  examples: Examples,
});

const ProtectedPathSchema = v.strictObject({
  path: about(Text, "A file or folder: absolute, from ~, or from the project's root. * and ** are wildcards."),
  tier: v.optional(RaisedTier, "high"),
  reason: setting(Text, "Why it is protected."),
});

const CustomSchema = v.object({
  name: Text,
  kind: v.picklist(["command", "file"]),
  pattern: about(v.pipe(Text, v.maxLength(200, "it is longer than 200 characters")), "A substring, in any case."),
  risk: v.picklist(["none", "low", "medium", "high", "critical"]),
  reason: v.optional(v.string()),
});

export const HooksSchema = v.object({
  history: setting(v.boolean(), "Record each decision for `vf log` and `vf allow`. User's file only.", false),
  undo: setting(v.boolean(), "Copy what a command would destroy, for `vf undo`. User's file only.", false),
  undoMaxDays: setting(Amount, "Days for which an undo copy is kept. User's file only.", 14),
  undoMaxMegabytes: setting(Amount, "Room for all undo copies together. User's file only.", 1024),
  rules: list(OwnRuleSchema, "Your own rules, matched on each program that a command would run."),
  exceptions: list(ExceptionSchema, "Commands that run without a question. A project's count after `vf trust`."),
  protectedPaths: list(v.union([Text, ProtectedPathSchema]), "Paths that are not to be changed or deleted unasked."),
  tiers: setting(
    v.record(v.string(), v.picklist(["low", "medium", "high", "critical"])),
    "Another tier for a rule's findings, by id. A project's low and medium count after `vf trust`.",
    {},
  ),
  custom: list(CustomSchema, "VibeFlow's form of rule: a substring of the raw command or of a file tool's path."),
  templates: setting(v.array(v.string()), "VibeFlow's choice of rule families. It has no effect in vf."),
});

type HooksBlock = v.InferOutput<typeof HooksSchema>;
export type OwnRule = v.InferOutput<typeof OwnRuleSchema>;
export type Exception = v.InferOutput<typeof ExceptionSchema>;
export type ProtectedPath = v.InferOutput<typeof ProtectedPathSchema>;
export type CustomPattern = v.InferOutput<typeof CustomSchema>;

/** What one file says about the guard. */
type GuardSettings = Pick<HooksBlock, "rules" | "exceptions" | "protectedPaths" | "tiers" | "custom">;

export interface Hooks extends Pick<HooksBlock, "history" | "undo" | "undoMaxDays" | "undoMaxMegabytes"> {
  user: GuardSettings;
  /** As written. What lowers scrutiny in it counts only if trust.ts says so. */
  project: GuardSettings;
}

function readFile(file: SettingsFile | undefined): Block<HooksBlock> {
  const { value, problems } = readBlock(file, "hooks", HooksSchema);
  const report = (complaint: string) => problems.push(`${file?.path}: hooks.${complaint}`);
  for (const key of ["rules", "exceptions", "protectedPaths", "custom"] as const) {
    const limit = key === "custom" ? MAX_CUSTOM : MAX_ENTRIES;
    if (value[key].splice(limit).length > 0) report(`${key} is too long: only its first ${limit} entries count`);
  }
  const ids = new Set<string>();
  for (const { id } of value.rules) {
    if (ids.has(id)) report(`rules has the id "${id}" twice; both count, but give each its own`);
    ids.add(id);
  }
  if (TEMPLATES.some((family) => value.templates?.includes(family) === false)) {
    report("templates is ignored: built-in rules are always on; change one with hooks.tiers or hooks.exceptions");
  }
  return { value, problems };
}

export function readHooks(settings: Settings): Block<Hooks> {
  const user = readFile(settings.user);
  const project = readFile(settings.project);
  const written = settings.project?.data.hooks;
  const misplaced = USER_ONLY.filter((key) => isObject(written) && key in written).map(
    (key) => `${settings.project?.path}: hooks.${key} is ignored: it counts only in the user's settings`,
  );
  const { history, undo, undoMaxDays, undoMaxMegabytes } = user.value;
  return {
    value: { history, undo, undoMaxDays, undoMaxMegabytes, user: user.value, project: project.value },
    problems: [...user.problems, ...project.problems, ...misplaced],
  };
}
