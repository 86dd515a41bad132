import { readFileSync } from "node:fs";
import { join } from "node:path";
import { loadSettings } from "../../src/config/settings.ts";
import { IDLE } from "../../src/judge/breaker.ts";
import { createJudge } from "../../src/judge/judge.ts";
import { sandbox, writeFiles } from "./sandbox.ts";
import { systemOne } from "./system-one.ts";

/** A command that the guard knows nothing against: its tier is `low`. */
export const ORDINARY = "widgetctl sync --all";

/** A breaker that opened an hour ago, for a minute. */
export const COOLED_DOWN = {
  ...IDLE,
  state: "open",
  fail_streak: 2,
  consecutive_trips: 1,
  cooldown_ms: 60_000,
  opened_at: new Date(Date.now() - 3_600_000).toISOString(),
  cooldown_until: new Date(Date.now() - 3_540_000).toISOString(),
  last_class: "server",
};

export const STILL_OPEN = { ...COOLED_DOWN, cooldown_until: new Date(Date.now() + 3_600_000).toISOString() };

/** A sandbox whose project has the judge on, with a key and a System One server that follows `script`. */
export function judged(script = {}, typesafe = {}) {
  const box = sandbox();
  const server = systemOne(script);
  Object.assign(box.env, server.env);
  box.projectSettings({ typesafe: { enabled: true, retryBackoffMs: 0, ...typesafe } });
  const userFile = (name) => join(box.home, ".vibeflow", name);
  const logPath = join(box.project, ".vibeflow/logs/current.log");
  const settings = (cwd = box.project) => loadSettings(cwd, box.env);
  return {
    ...box,
    requests: server.requests,
    userFile,
    logPath,
    settings,
    /** A judge in this process. */
    judge: async (options) => createJudge(await settings(), options),
    health: (lane = "") => JSON.parse(readFileSync(userFile(`typesafe-health${lane && `.${lane}`}.json`), "utf8")),
    setHealth: (record) => writeFiles(box.home, { ".vibeflow/typesafe-health.json": record }),
    log: () =>
      readFileSync(logPath, "utf8")
        .trim()
        .split("\n")
        .map((line) => JSON.parse(line)),
    status: async (options) => JSON.parse((await box.vf(["config", "typesafe", "status", "--json"], options)).stdout),
  };
}
