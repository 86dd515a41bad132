import { describe, expect, test } from "vitest";
import { UNKNOWN } from "../../../src/guard/shell/word.ts";
import { wordsOf } from "../../../src/guard/tools/pattern.ts";
import { onlyReads, preparationsOf } from "../../../src/guard/tools/programs.ts";
import { allRecords } from "../../../src/guard/tools/records.ts";
import { interrupts, rank } from "../../../src/guard/verdict.ts";
import { sampleHome } from "../../support/sample-home.ts";
import { MORE_COMMANDS } from "./more-commands.ts";

const RECORDS = allRecords().map((record) => ({ ...record, title: record.names.slice(0, 4).join(", ") }));
const RULES = RECORDS.flatMap(({ rules = [] }) => rules);
const { judge } = sampleHome();

const findsIt = (verdict, id) => verdict.findings.some(({ rule, tier }) => rule === id && rank(tier) >= rank("medium"));
const firstOf = (choices) => choices.split("|")[0];

/** The arguments that a pattern asks for, with the first of each choice. */
function spelt(pattern) {
  const words = wordsOf(pattern).filter((word) => word !== "..." && !word.startsWith("!"));
  return words.map((word) => `'${word.split("=").map(firstOf).join("=").replaceAll("*", "x")}'`).join(" ");
}

/** The commands that a key of a table speaks of, for one of the record's names. */
function commandsFor(key, name) {
  const [, names, pattern] = /^(?:(\S+):(?: |$))?(.*)/s.exec(key);
  return !names || names.split("|").includes(name) ? `${name} ${spelt(pattern)}` : [];
}

/** Each way of handing `rm -r src` to a wrapper. */
function wrapped({ when = "", skip = 0, marker, line }, name) {
  const start = `${name} ${spelt(when)} ${"x ".repeat(skip > 2 ? 0 : skip)}`;
  const lines = (line?.split("|") ?? []).map((flag) => `${start} ${flag} 'rm -r src'`);
  const plain = (marker?.split("|") ?? [""]).map((word) => `${start} ${word} rm -r src`);
  return skip > 2 ? [...lines, ...(line ? [] : [`echo rm -r src | ${start}`])] : [...lines, ...plain];
}

test("rules that share an id share their summary", () => {
  const differs = ({ id, summary }) => RULES.some((other) => other.id === id && other.summary !== summary);
  expect(RULES.filter(differs).map(({ id }) => id)).toEqual([]);
});

describe.each(RULES)("$id", ({ id, examples, instead = {} }) => {
  test.each(examples.match)("finds %j", async (example) => {
    expect(findsIt(await judge(example), id)).toBe(true);
  });

  test.each(examples.pass)("passes %j", async (example) => {
    const verdict = await judge(example);
    expect([findsIt(verdict, id), interrupts(verdict)], verdict.findings[0]?.reason).toEqual([false, false]);
  });

  test.each(typeof instead === "string" ? [instead] : Object.values(instead))(
    "allows its advice, %j",
    async (advice) => {
      const verdict = await judge(advice);
      expect(interrupts(verdict), verdict.findings[0]?.reason).toBe(false);
    },
  );
});

test.each(RECORDS.flatMap(({ examples = [] }) => examples))("%j is known to delete from src", async (example) => {
  expect((await judge(example)).findings.map(({ reason }) => reason).join()).toMatch(/1 edited file/);
});

/** The others stand for a host's tools, or for any program. Their rules' examples are tried above. */
const isProgram = (name) => !["", "*", UNKNOWN].includes(name) && name[0] !== "<";

describe.each(RECORDS.filter(({ names }) => names.some(isProgram)))("the record of $title", (record) => {
  const { runs = [], rules = [], reads, prepares } = record;
  const names = record.names.filter(isProgram);
  const wrappers = runs.filter((way) => typeof way !== "function");

  test.each(names.flatMap((name) => wrappers.flatMap((wrapper) => wrapped(wrapper, name))))(
    "%s runs rm",
    async (command) => {
      const { invocations } = await judge(command);
      expect(invocations.map(({ program }) => program)).toContain("rm");
    },
  );

  /** The record's examples with `name` in place of the program, and what its patterns spell. */
  function trials(name) {
    const examples = [...(record.examples ?? []), ...rules.flatMap((rule) => rule.examples.match)];
    const keys = rules.flatMap(({ when = [], uses = {} }) => [when, Object.keys(uses)].flat());
    const swapped = examples
      .filter((example) => typeof example === "string")
      .flatMap((example) => {
        const words = example.split(" ");
        const at = words.findIndex((word) => names.includes(word.replace(/.*\//, "")));
        return at < 0 ? [] : words.with(at, name).join(" ");
      });
    const endings = ["~/Documents", "/dev/sda", ...(record.valueFlags ?? []).map((flag) => `${flag} ~/Documents`)];
    const spelled = keys
      .flatMap((key) => commandsFor(key, name))
      .flatMap((start) => endings.map((end) => `${start} ${end}`));
    return [...swapped, ...spelled, ...MORE_COMMANDS.filter((command) => command.split(" ").includes(name))];
  }

  /** Whether the record is what gives the command a finding, or what leads to `src`. */
  async function isAtWork(command) {
    const verdict = await judge(command);
    return rules.some(({ id }) => findsIt(verdict, id)) || (record.examples && interrupts(verdict));
  }

  test.each(wrappers.length > 0 ? [] : names)("knows %s", async (written) => {
    const name = written.replace("*", ".1");
    const [alone] = (await judge(`${name} ${reads ? "" : "x > y"}`)).invocations;
    let known = (reads && onlyReads(alone)) || (prepares && preparationsOf(alone).length > 0);
    for (const command of trials(name)) known ||= await isAtWork(command);
    expect(known).toBe(true);
  });
});
