import { probeModels } from "../../../brain/wiring/probe.ts";
import { oneLine } from "../../../text/printable.ts";
import { command, JSON_FLAG } from "../../command.ts";
import { printJson, printTable, warn } from "../../output.ts";
import { soundSettings } from "./settings.ts";
import { describeUsage } from "./trace.ts";

/** About what `vf hook` leaves for a model when it is given no `--deadline`. */
const HOOK_BUDGET_MS = 7500;

export const test = command({
  description: "Put one sample question to each model. Exits 1 unless all give a decision",
  args: JSON_FLAG,
  async run({ json }) {
    const results = await probeModels(await soundSettings());
    if (json) printJson(results);
    else {
      printTable(
        results.map(({ ok, label, durationMs, detail, usage }) => [
          ok ? "ok" : "FAILED",
          oneLine(label),
          `${durationMs} ms`,
          oneLine(ok ? `${detail}; ${describeUsage(usage)}` : detail),
        ]),
      );
    }
    for (const { ok, label, durationMs } of results) {
      if (ok && durationMs > HOOK_BUDGET_MS) {
        warn(
          `${label} needs a hook with a longer --deadline than the default, such as the one that vf install registers`,
        );
      }
    }
    return results.every(({ ok }) => ok) ? 0 : 1;
  },
});
