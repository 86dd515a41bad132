import { BINARY } from "../../compile.ts";
import { hookCall, interleave, ORDINARY_COMMAND, type Place, ratio, type Subject, type Suite } from "../measure.ts";

const RISKY_COMMAND = "git push --force origin main";
const SEATS_MS = [200, 300, 400];

/** Every model chooses `allow`, after as many milliseconds as its name says. */
function serveModels() {
  return Bun.serve({
    hostname: "127.0.0.1",
    port: 0,
    async fetch(request) {
      const { model } = (await request.json()) as { model: string };
      await Bun.sleep(Number(model));
      return Response.json({ choices: [{ message: { content: '{"optionId":"allow"}' }, finish_reason: "stop" }] });
    },
  });
}

/** `vf brain decide`, which must end in an answer of `tier`. */
function decision({ cwd, env }: Place, tier: string, request: object): Subject {
  const accept = (code: number, stdout: string) => code === 0 && JSON.parse(stdout).trace.tier === tier;
  return { argv: [BINARY, "brain", "decide", "--json", "--trace"], cwd, env, input: JSON.stringify(request), accept };
}

export const suite: Suite = async ({ empty, place }) => {
  await using server = serveModels();
  const user = (enabled: boolean, delays: number[]): Place => {
    const models = delays.map((ms) => ({ provider: "openai", model: String(ms), baseUrl: `${server.url}v1` }));
    const made = place({ ".vibeflow/SETTINGS.json": { brain: { enabled, maxAutoRisk: "high", models } } });
    return { ...made, env: { ...made.env, VF_UNATTENDED: "1" } };
  };
  const choice = { question: "May it run?", risk: "high", options: [{ id: "allow", label: "Yes" }] };

  const quick = await interleave({
    empty,
    without: hookCall(place({ ".vibeflow/SETTINGS.json": {} }), ORDINARY_COMMAND),
    off: hookCall(user(false, [0]), ORDINARY_COMMAND),
    on: hookCall(user(true, [0]), ORDINARY_COMMAND),
    approved: hookCall(user(true, [0]), RISKY_COMMAND),
    heuristic: decision(user(true, [0]), "heuristic", { question: "Continue?", fallback: "continue" }),
  });
  const slow = await interleave(
    {
      council: decision(user(true, SEATS_MS), "council", choice),
      slowest: decision(user(true, [Math.max(...SEATS_MS)]), "llm", choice),
    },
    9,
  );
  return [
    ratio("ordinary call, brain set up and off", quick.off, quick.empty, { atMost: 3 }),
    ratio("the same, against settings with no brain", quick.off, quick.without, { atMost: 1.1 }),
    ratio("ordinary call, brain on, against settings with no brain", quick.on, quick.without, { atMost: 1.1 }),
    ratio("a call that an instant model approves", quick.approved, quick.empty),
    ratio("vf brain decide, by a heuristic", quick.heuristic, quick.empty),
    ratio(`council of ${SEATS_MS.join(", ")} ms against its slowest seat`, slow.council, slow.slowest, { atMost: 1.1 }),
  ];
};
