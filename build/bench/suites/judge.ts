import { hookCall, interleave, ORDINARY_COMMAND, ratio, type Subject, type Suite } from "../measure.ts";

const LOW_RISK = {
  model: "jev-1.14.0",
  answers: { risk_tier: { type: "score", score: 0, confidence: 1, probabilities: { 0: 1, 1: 0, 2: 0, 3: 0 } } },
};

const OPEN_BREAKER = {
  schema_version: 1,
  state: "open",
  fail_streak: 1,
  consecutive_trips: 1,
  cooldown_ms: 900_000,
  cooldown_until: new Date(Date.now() + 900_000).toISOString(),
  last_class: "budget",
};

/** What the judge adds to a hook call, apart from the time that the service takes. */
export const suite: Suite = async ({ empty, place }) => {
  let requests = 0;
  const server = Bun.serve({
    hostname: "127.0.0.1",
    port: 0,
    fetch() {
      requests++;
      return Response.json(LOW_RISK);
    },
  });

  /** A judge that fails is silent too, so a run counts only if it made exactly `expected` requests. */
  function call(enabled: boolean, expected: number, files = {}): Subject {
    const here = place({ "project/.vibeflow/SETTINGS.json": { typesafe: { enabled } }, ...files });
    const env = { ...here.env, TYPESAFE_API_KEY: "bench", TYPESAFE_BASE_URL: server.url.href };
    const subject = hookCall({ ...here, env }, ORDINARY_COMMAND);
    return {
      ...subject,
      before() {
        requests = 0;
      },
      accept: (code, stdout) => requests === expected && subject.accept?.(code, stdout) === true,
    };
  }

  try {
    const times = await interleave({
      empty,
      bare: hookCall(place(), ORDINARY_COMMAND),
      off: call(false, 0),
      open: call(true, 0, { ".vibeflow/typesafe-health.json": OPEN_BREAKER }),
      on: call(true, 1),
    });
    return [
      ratio("judge off in the settings / no settings", times.off, times.bare),
      ratio("judge off in the settings / empty program", times.off, times.empty, { atMost: 2.4 }),
      ratio("judge on, breaker open / empty program", times.open, times.empty),
      ratio("what a judged call adds / empty program", { ms: times.on.ms - times.bare.ms }, times.empty),
      ratio("judge on, instant server / empty program", times.on, times.empty, { atMost: 4.2 }),
    ];
  } finally {
    await server.stop(true);
  }
};
