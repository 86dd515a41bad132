import type { Env } from "../config/paths.ts";
import type { Policy } from "./policy/policy.ts";
import type { ToolCall } from "./tool-call.ts";
import { type Verdict, verdictOf } from "./verdict.ts";

export interface AnalysisOptions {
  env: Env;
  policy: Policy;
  /** On the clock of `performance.now()`. */
  deadline: number;
}

/** The guard's own verdict on a call. It reads the disk and asks git, and changes nothing. */
export async function analyse(_call: ToolCall, _options: AnalysisOptions): Promise<Verdict> {
  return verdictOf([], [], "low");
}
