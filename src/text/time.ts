import { Problem } from "./problem.ts";

const UNITS = [
  [/^(?:s|secs?|seconds?)$/, 1000],
  [/^(?:m|mins?|minutes?)$/, 60_000],
  [/^(?:h|hrs?|hours?)$/, 3_600_000],
  [/^(?:d|days?)$/, 86_400_000],
  [/^(?:w|weeks?)$/, 604_800_000],
] as const;

/** "2026-03-01 14:05:09", in this machine's time zone. */
export function localTime(time: string | number): string {
  const date = new Date(time);
  return new Date(date.getTime() - date.getTimezoneOffset() * 60_000).toISOString().slice(0, 19).replace("T", " ");
}

function parseDate(text: string): number {
  const [, day, clock = "00:00"] = /^(\d{4}-\d\d-\d\d)(?:[ T](\d\d:\d\d.*))?$/.exec(text) ?? [];
  // Date would take 30 February for a day in March.
  const isReal = day && new Date(day).toJSON()?.startsWith(day);
  return isReal ? Date.parse(`${day}T${clock}`) : Number.NaN;
}

/** A moment in the past, in epoch milliseconds: "90m", "2 days ago", "today", "2026-03-01" or "2026-03-01 14:05". */
export function parseMoment(typed: string, now = Date.now()): number {
  const text = typed.trim().toLowerCase();
  if (text === "today" || text === "yesterday") return new Date(now).setHours(text === "today" ? 0 : -24, 0, 0, 0);
  const [, amount, unit = ""] = /^(\d+(?:\.\d+)?) ?([a-z]+)(?: ago)?$/.exec(text) ?? [];
  const length = UNITS.find(([name]) => name.test(unit))?.[1];
  const moment = length ? now - Number(amount) * length : parseDate(text.toUpperCase());
  if (!Number.isNaN(moment)) return moment;
  throw new Problem(`"${typed}" is not a time; write 30m, 2h, 7d, today, 2026-03-01 or "2026-03-01 14:05"`);
}
