import { isObject, type JsonObject, valueAt } from "../config/json.ts";
import type { Env } from "../config/paths.ts";
import { orUndefined } from "../text/problem.ts";
import type { Limit } from "./limits.ts";
import type { Place } from "./setup.ts";

/** Where a program runs. When `signal` aborts, the program is ended and the call rejects with the signal's reason. */
export interface Site {
  cwd: string;
  env: Env;
  signal?: AbortSignal;
}

/** One headless start of a client. The prompt goes to its standard input. */
interface Launch {
  args: string[];
  env?: Env;
  /** Contents by absolute path. They are there for this call only, and what they replace is put back. */
  files?: Record<string, string>;
}

/** Where a client is about to start, and an empty folder that lasts as long as the call. */
export interface Stage extends Site {
  scratch: string;
  /** What is left of the run's budget, if it has one. */
  budgetUsd?: number;
}

/** A call that has ended, or is still under way. */
export interface Started extends Stage {
  /** Epoch milliseconds. */
  startedAt: number;
  /** Once it has ended: what it wrote there. */
  stderr?: string;
  /** Once it has ended: runs the client with these arguments, and gives what that prints. */
  ask?(...args: string[]): Promise<string>;
}

export interface Usage {
  /** Input and output, with cached and reasoning tokens, and with those of subagents. */
  tokens: number;
  /** Undefined if the client gives no price. */
  costUsd?: number;
  /** False if there may have been more. */
  complete: boolean;
}

export interface Reply {
  /** The client's last message. */
  text?: string;
  /** The failure that it reports, which it may do with exit code 0. */
  error?: string;
  /** What that failure is, if it is a limit of the service. */
  limit?: Limit;
}

export interface Client {
  /** What the judge's planner is told about it. */
  facts: string;
  /** May edit and run commands without asking, with `vf hook` before each tool call. */
  work(stage: Stage): Launch;
  /** May only read. */
  review(stage: Stage): Launch;
  /** The prompt in a form that the client passes on without acting on any of it. */
  quote?(prompt: string): string;
  read(events: JsonObject[], stderr: string): Reply;
  spent(events: JsonObject[], call: Started): Usage | Promise<Usage>;
  /** Whether `spent` gives a cost. */
  reportsCost: boolean;
  /** For a client that waits out a limit itself: the error, if this line of its output says that it will try again. */
  retryCause?(line: string): string | undefined;
  /** Whether this line of its stderr shows that such a wait is over. Any line of its stdout does. */
  isRequest?(line: string): boolean;
  /** Whether it has credentials, as far as can be told without a request. `succeeds` runs it with these arguments. */
  signedIn(place: Place, succeeds: (...args: string[]) => Promise<boolean>): boolean | Promise<boolean>;
  signIn: string;
}

function parsed(text: string): JsonObject[] {
  return [orUndefined(() => JSON.parse(text))].flat().filter(isObject);
}

/** The objects in a client's output, which is one JSON document or one on each line, with stray lines between. */
export function eventsIn(stdout: string): JsonObject[] {
  const whole = parsed(stdout.slice(Math.max(0, stdout.search(/^\{$/m))));
  return whole.length > 0 ? whole : stdout.split("\n").flatMap(parsed);
}

export function textAt(data: unknown, path: string): string | undefined {
  const value = valueAt(data, path.split("."));
  return typeof value === "string" ? value : undefined;
}

/** The values of the object at this path. */
export function valuesAt(data: unknown, path: string): unknown[] {
  const value = valueAt(data, path.split("."));
  return isObject(value) ? Object.values(value) : [];
}

/** The sum of the numbers at these paths in all the items. */
export function sumAt(items: readonly unknown[], ...paths: string[]): number {
  const values = items.flatMap((item) => paths.map((path) => valueAt(item, path.split("."))));
  return values.reduce<number>((sum, value) => sum + (typeof value === "number" ? value : 0), 0);
}
