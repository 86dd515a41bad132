import { execFile, execFileSync } from "node:child_process";
import { delimiter, join } from "node:path";
import { promisify } from "node:util";
import { expect, test } from "vitest";
import { choosing, modelServer } from "../support/models.ts";
import { sandbox } from "../support/sandbox.ts";

const LIBRARY = join(import.meta.dirname, "../../src/brain");

/** `bun --bun` puts itself on the PATH under the name node. */
function realNode() {
  return process.env.PATH.split(delimiter)
    .map((folder) => Bun.which("node", { PATH: folder }))
    .find((path) => path && execFileSync(path, ["-p", "typeof Bun"], { encoding: "utf8" }).trim() === "undefined");
}

const PROGRAM = `
import * as brain from "./brain.mjs";
const [url] = process.argv.slice(2);
const providers = { anthropic: brain.createAnthropicProvider({ baseUrl: url }), openai: brain.createOpenAiProvider({ baseUrl: url + "/v1" }) };
const ledger = new brain.BrainDecisionLedger();
const tiers = brain.assembleBrainTiers({
  config: { models: Object.keys(providers).map((provider) => ({ provider, model: "small" })) },
  resolveProvider: ({ provider }) => providers[provider],
  circuit: new brain.BrainCircuitBreaker(),
  getDecisionDigest: ledger.digestFor,
});
const tiered = brain.createTieredBrainArbiter({ ...tiers, policy: new brain.DefaultBrainArbiter(), getMaxAutoRisk: () => "high" });
const arbiter = new brain.HumanEscalatingBrainArbiter(ledger.guard(tiered), brain.askAtTerminal());
const options = [{ id: "go", label: "Go" }, { id: "stop", label: "Stop" }];
const results = [];
for (const more of [{ question: "Proceed?", fallback: "continue" }, { options }, { options, risk: "high" }, { options, risk: "critical" }]) {
  const request = { id: "r", source: "user", question: "What now? ".repeat(30), risk: "medium", fallback: "ask_human", ...more };
  const decision = await arbiter.decide(request);
  await ledger.record(request, decision);
  results.push(decision.text);
}
console.log(JSON.stringify({ results, names: Object.keys(brain) }));
`;

const SPECIFIED = `resolveRiskCeiling createTieredBrainArbiter createAutonomyBrain formatDecisionSummary quickDecide
  buildBrainUserMessage withDecisionDigest completeBrainLlm completeBrainLlmDetailed DEFAULT_BRAIN_MAX_TOKENS
  readLlmDenyKind extractConfidence isNonAnswer parseFreeTextDecision parseOptionDecision`.split(/\s+/);

test("the library stands alone, and on Node decides by heuristic, model, council and person", async () => {
  const box = sandbox();
  const server = modelServer(choosing("go"));
  const { outputs, metafile } = await Bun.build({
    entrypoints: [join(LIBRARY, "index.ts")],
    target: "node",
    metafile: true,
  });
  const ours = Object.keys(metafile.inputs).filter((path) => !path.includes("node_modules"));
  expect(ours.filter((path) => !/src\/brain\/(?!wiring)/.test(path))).toEqual([]);

  box.write({ "brain.mjs": await outputs[0].text(), "main.mjs": PROGRAM });
  const run = promisify(execFile)(realNode(), ["main.mjs", server.url], { cwd: box.project, env: box.env });
  run.child.stdin.end("2\n");
  const { results, names } = JSON.parse((await run).stdout);
  expect(results).toEqual(["Continue.", "Go", "Go", "Stop"]);
  expect(server.asked).toHaveLength(3);
  expect(names).toEqual(expect.arrayContaining(SPECIFIED));
});
