// Reads a failure of an engine's service as a limit, which says nothing about the work.

export interface Limit {
  /** `busy` is the client's own: another copy of it holds something that they share. */
  kind: "sign-in" | "quota" | "rate" | "overload" | "busy";
  /** Epoch milliseconds, if the service says when it ends. */
  resetsAt?: number;
}

/** The first that fits counts: a spent quota also comes with the status 429. */
const SIGNS: readonly { kind: Limit["kind"]; statuses: number[]; phrases: string[] }[] = [
  {
    kind: "quota",
    statuses: [402],
    phrases: [
      "usage limit",
      "hit your .{0,30}limit",
      "(?:hour|daily|weekly|monthly|session) limit reached",
      "(?:exhausted|exceeded) your .{0,30}(?:quota|capacity)",
      "(?<!disk )quota (?:exceeded|exhausted)",
      "insufficient.(?:quota|credits|balance)",
      "credit balance",
    ],
  },
  { kind: "rate", statuses: [429], phrases: ["rate.limit(?:ed|.reached|.exceeded|.error)", "too many requests"] },
  { kind: "overload", statuses: [502, 503, 504, 529], phrases: ["overloaded", "high demand", "at capacity"] },
  {
    kind: "sign-in",
    statuses: [401],
    phrases: [
      "(?:invalid|incorrect) (?:x-)?api.key",
      "api key (?:not valid|expired)",
      "(?:oauth|access|refresh|authentication) token .{0,30}(?:expired|revoked|refreshed)",
      "not (?:logged|signed) in",
      "(?:log|sign) ?in again",
      "run /login",
      "authentication.(?:failed|required|error)",
      "invalid_grant",
    ],
  },
];

const STATUS = /\b(?:status|code|HTTP|API Error)\W{0,3}(\d{3})\b/i;
const DELAY = /(?:again|retry|resets?) (?:in|after) ((?:[\d.]+ ?(?:ms|[dhms][a-z]*)[, ]*(?:and )?)+)/i;
const CLOCK =
  /(?:resets?|again)(?: at| on)? (?:([a-z]{3})[a-z]* (\d\d?)(?:st|nd|rd|th)?,? (?:(\d{4}),? )?(?:at )?)?(\d\d?)(?::(\d\d))?\s?([ap])m(?: \(([\w/+-]+)\))?/i;
const MONTHS = ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"];
const UNIT_MS: Record<string, number> = { d: 86_400_000, h: 3_600_000, m: 60_000, s: 1000, ms: 1 };
/** A time of day that lies so little behind was cut to the minute or the hour, and does not mean tomorrow. */
const JUST_PAST_MS = 3_600_000;

function delayIn(words: string): number | undefined {
  const parts = DELAY.exec(words)?.[1]
    ?.toLowerCase()
    .matchAll(/([\d.]+) ?(ms|[dhms])/g);
  return parts?.reduce((sum, [, amount, unit = ""]) => sum + Number(amount) * (UNIT_MS[unit] ?? 0), 0);
}

/** "resets 6:33am (UTC)", or "again at Jan 1st, 2027 5:53 PM" in this machine's zone. */
function clockIn(words: string, now: number): number | undefined {
  const [found, month, day, year, hour, minute = 0, half, zone = Temporal.Now.timeZoneId()] = CLOCK.exec(words) ?? [];
  if (!found) return undefined;
  try {
    const today = Temporal.Instant.fromEpochMilliseconds(now).toZonedDateTimeISO(zone).startOfDay();
    const moment = today.with({
      ...(month && { month: MONTHS.indexOf(month.toLowerCase()) + 1, day: Number(day) }),
      ...(year && { year: Number(year) }),
      hour: (Number(hour) % 12) + (half?.toLowerCase() === "p" ? 12 : 0),
      minute: Number(minute),
    });
    const isNext = !year && moment.epochMilliseconds < now - JUST_PAST_MS;
    return (isNext ? moment.add(month ? { years: 1 } : { days: 1 }) : moment).epochMilliseconds;
  } catch {
    // It names a zone or a month that does not exist.
    return undefined;
  }
}

/** The limit that an error's words and HTTP status show, if they show one. */
export function limitIn(words: string, status?: number, now = Date.now()): Limit | undefined {
  const code = status || Number(STATUS.exec(words)?.[1]);
  const sign = SIGNS.find(
    ({ statuses, phrases }) => statuses.includes(code) || RegExp(phrases.join("|"), "i").test(words),
  );
  if (!sign) return undefined;
  const delay = delayIn(words);
  return { kind: sign.kind, resetsAt: delay ? now + delay : clockIn(words, now) };
}
