import { FAILURES, isFailure } from "../../../judge/failure.ts";
import type { BreakerStatus, FileStatus, JudgeStatus } from "../../../judge/status.ts";
import { count } from "../../../text/phrases.ts";
import { print } from "../../output.ts";

function stateText({ state, cooldownUntil }: BreakerStatus): string {
  return state === "open" ? `open until ${cooldownUntil}` : state;
}

function lastCallText({ lastCall, lastClass }: BreakerStatus): string {
  if (!lastCall) return "none";
  const { at, caller, status, ms } = lastCall;
  const failure = lastClass === "none" ? "" : ` (${lastClass})`;
  const meaning = isFailure(lastClass) ? `: ${FAILURES[lastClass].meaning}` : "";
  return `${caller} at ${at}, ${ms} ms, ${status ? `HTTP ${status}` : "no reply"}${failure}${meaning}`;
}

function fileText({ path, modifiedAt }: FileStatus): string {
  return `${path} (${modifiedAt ? `present, modified ${modifiedAt}` : "absent"})`;
}

export function printStatus(status: JudgeStatus): void {
  const { settings, breakers, files, thresholds } = status;
  const { failStreakLimit, cooldownBaseMs, cooldownCapMs } = settings;
  const sites = Object.entries(status.callSites).map(([site, isOn]) => `${site} ${isOn ? "on" : "off"}`);
  const streak = `streak ${status.failStreak} of ${failStreakLimit}, ${count(status.consecutiveTrips, "trip")}`;
  const rows = {
    calls: `${status.calls} recorded, at most ${settings.maxCalls} in one run`,
    enabled: `${status.enabled}${status.overruledBy ? ` (overruled by ${status.overruledBy})` : ""}`,
    "key source": status.keySource,
    model: status.model,
    thresholds: `run ${thresholds.run}, accept ${thresholds.accept}`,
    timeouts: `${settings.timeoutMs} ms, ${settings.hookTimeoutMs} ms in the hook`,
    "breaker state": stateText(status),
    breaker: `${streak}, cooldown ${cooldownBaseMs / 1000} s to ${cooldownCapMs / 1000} s`,
    "call sites": sites.join(", "),
    "last call": lastCallText(status),
    "probe breaker": stateText(breakers.probe),
    "last probe": lastCallText(breakers.probe),
    "goal breaker": stateText(breakers.goal),
    "last goal": lastCallText(breakers.goal),
    ...Object.fromEntries(Object.entries(files ?? {}).map(([name, file]) => [`${name} file`, fileText(file)])),
    "remove all": status.removeAll ?? "nothing is stored, because there is no home folder",
  };
  for (const [label, text] of Object.entries(rows)) print(`${label}: ${text}`);
  for (const problem of status.problems) print(`problem: ${problem}`);
  print(`\n${status.egress}`);
}
