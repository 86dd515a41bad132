import { consult, type Judge, type Silence } from "../judge.ts";
import { coverageInquiry } from "./coverage.ts";

export const PROBE_GOAL = "Add a function that doubles a number, with a test.";

export const PROBE_DIFF = `--- /dev/null
+++ b/double.js
@@ -0,0 +1 @@
+export const double = (n) => n * 2;
--- /dev/null
+++ b/double.test.js
@@ -0,0 +1,2 @@
+import { double } from "./double.js";
+test("doubles a number", () => expect(double(21)).toBe(42));
`;

export type ProbeResult =
  | { ok: true; model: string; ms: number; score: number; confidence: number }
  | { ok: false; refused?: never; class: Silence; error: string; model: string; ms: number; status?: number }
  /** No request went out. */
  | { ok: false; refused: true; class: Silence; error: string };

/** One real request with fixed content, on a record and a bucket of its own: it changes nothing that it diagnoses. */
export async function probeJudge(judge: Judge): Promise<ProbeResult> {
  const opinion = await consult(judge, "probe", coverageInquiry(judge.config, { goal: PROBE_GOAL, diff: PROBE_DIFF }));
  if (opinion.answer) {
    const { model, ms, answer } = opinion;
    return { ok: true, model, ms, score: answer.score, confidence: answer.confidence };
  }
  const { why, detail, ms, status } = opinion;
  if (ms === undefined) return { ok: false, refused: true, class: why, error: detail };
  return { ok: false, class: why, error: detail, model: judge.config.model, ms, status };
}
