import { call, type Reply } from "../client.ts";
import { type Child, fill, h, region } from "../dom.ts";
import { action, badge, card, checkbox, empty, muted, outcomeArea, problem, rows, type Tone } from "../parts.ts";
import type { View, ViewContext } from "../view.ts";
import { eventsOf, goalOf, previewOf, unitRow, verificationOf } from "./run-report.ts";

type RunStatus = Reply<"GET /api/run">;

const GOAL_TONES = { met: "good", partial: "warn", blocked: "bad" } as const;

function looksOf({ state, run }: RunStatus): [Tone, string] {
  if (run?.going) return ["ask", run.stopping ? "stopping" : "going"];
  if (state?.outcome) return [GOAL_TONES[state.outcome.goal], `goal ${state.outcome.goal}`];
  if (!state?.run) return ["quiet", "not started"];
  const isAtWork = state.work_units.some(({ status }) => status === "running" || status === "verifying");
  return isAtWork ? ["warn", "going elsewhere, or killed"] : ["quiet", "unfinished"];
}

function unitsOf(state: RunStatus["state"]): Child {
  if (!state) {
    const advice = 'Set a goal with `vf init --goal "…"`, and divide it with `vf unit add`. Then start the run here.';
    return empty("This project has no run", advice);
  }
  if (state.work_units.length > 0) return rows(state.work_units.map(unitRow));
  return empty("The goal has no units", "Add some with `vf unit add`, or a run takes the whole goal as one.");
}

/** The reply to a job comes when it ends, which a browser may not wait for. Its report tells how it went. */
async function launch(job: Promise<unknown>, refresh: ViewContext["refresh"]): Promise<undefined> {
  job.catch(() => {}).then(refresh);
  await refresh();
}

function runCard({ refresh }: ViewContext) {
  const state = region((looks: [Tone, string]) => badge(...looks), { class: "beside" });
  const goal = region((current: RunStatus["state"]) => current && goalOf(current));
  const outcome = outcomeArea();
  const dismiss = () => {
    fill(outcome);
    plan.focus();
  };
  const plan = action("Start…", outcome, async () => {
    const reply = await call("POST /api/orchestrate", { dry: true });
    if (!reply.dry) return undefined;
    const confirm = () => {
      dismiss();
      void launch(call("POST /api/orchestrate", { dry: false }), refresh);
    };
    return h(
      "div",
      { class: "stack confirm" },
      h("p", {}, "A run starts coding agents, at your expense. So far nothing was changed or sent."),
      previewOf(reply.preview),
      reply.warnings.map((text) => problem(text, "warn")),
      h(
        "div",
        { class: "bar" },
        h("button", { type: "button", class: "primary", onclick: confirm }, "Start the run"),
        h("button", { type: "button", onclick: dismiss }, "Cancel"),
      ),
    );
  });
  const stop = action("Stop", outcome, () => launch(call("POST /api/orchestrate/stop", {}), refresh));
  const element = card("Run", [state.element, plan, stop], goal.element, outcome);
  element.hidden = true;
  return {
    element,
    show(status: RunStatus) {
      element.hidden = !status.state;
      state.show(looksOf(status));
      goal.show(status.state);
      swap(plan, stop, status.run?.going);
    },
  };
}

/** Shows `stop` in place of `start` while a job is going, and hands the focus from one to the other. */
function swap(start: HTMLElement, stop: HTMLElement, going = false): void {
  const [shown, hidden] = going ? [stop, start] : [start, stop];
  shown.hidden = false;
  if (document.activeElement === hidden) shown.focus();
  hidden.hidden = true;
}

function verifyCard({ refresh }: ViewContext) {
  const withGoal = checkbox("Also check the goal");
  const outcome = outcomeArea();
  const start = action("Verify", outcome, () =>
    launch(call("POST /api/verify", { "goal-eval": withGoal.input.checked }), refresh),
  );
  const stop = action("Stop verifying", outcome, () => launch(call("POST /api/verify/stop", {}), refresh));
  stop.hidden = true;
  const report = region(
    (job: RunStatus["verification"]) => {
      if (!job) return muted("Runs the project's checks on your checkout, as it is now.");
      return [job.going && muted("Checking…"), job.result && verificationOf(job.result), eventsOf(job)];
    },
    { class: "stack", role: "status" },
  );
  return {
    element: card("Verify", [withGoal.label, start, stop], report.element, outcome),
    show({ state, verification }: RunStatus) {
      withGoal.label.hidden = !state;
      report.show(verification);
      swap(start, stop, verification?.going);
    },
  };
}

export function runView(context: ViewContext): View {
  const [run, verify] = [runCard(context), verifyCard(context)];
  const units = region(unitsOf);
  const progress = region((job: RunStatus["run"]) => job && card("Progress", undefined, eventsOf(job)));
  return {
    element: h("div", { class: "stack" }, run.element, units.element, progress.element, verify.element),
    async refresh() {
      const status = await call("GET /api/run", {});
      run.show(status);
      units.show(status.state);
      progress.show(status.run);
      verify.show(status);
    },
  };
}
