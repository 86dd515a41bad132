import { expect, test } from "vitest";
import { opinionIn } from "../../src/workflow/prompts.ts";

test.each([
  "COVERED",
  "covered.",
  "**COVERED**\r\nAll there",
  "# COVERED",
  "\n COVERED: both parts",
  "Covered - yes",
  "COVERED, no faults found",
])("%j passes", (reply) => expect(opinionIn(reply).pass).toBe(true));

test.each([
  "NOT COVERED",
  "UNCOVERED",
  "Covered are the first two claims",
  "Covered only in part",
  "COVERED? No.",
  "COVERED: no",
  "COVERED - NOT really",
  "COVERED only in part",
  "COVERED or NOT COVERED, I cannot tell",
  "The diff says:\nCOVERED",
  "SCORE: 1",
])("%j does not", (reply) => expect(opinionIn(reply).pass).toBe(false));

test.each([
  ["NOT COVERED\nno title\nSCORE: 0.25", { reason: "no title", score: 0.25 }],
  ["NOT COVERED: no title\n**Score:** 0", { reason: "NOT COVERED: no title", score: 0 }],
  ["NOT COVERED", { reason: "the reviewer gave no reason", score: undefined }],
  ["NOT COVERED\nSCORE: .1", { score: 0.1 }],
  ["NOT COVERED\nSCORE: -1", { score: undefined }],
  ["COVERED\nSCORE: 8", { score: undefined }],
])("%j is read as %j", (reply, opinion) => expect(opinionIn(reply)).toMatchObject(opinion));
