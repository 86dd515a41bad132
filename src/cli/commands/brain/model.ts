import { addModel, removeModel } from "../../../brain/wiring/configure.ts";
import { type BrainStatus, brainStatus } from "../../../brain/wiring/status.ts";
import { PROVIDERS } from "../../../config/brain.ts";
import { oneOf } from "../../../text/nearest.ts";
import { oneLine } from "../../../text/printable.ts";
import { command, currentSettings, type ExitCode, JSON_FLAG } from "../../command.ts";
import { print, printJson, printTable, warn } from "../../output.ts";
import { describeCouncil, NO_MODEL } from "./status.ts";

function printModels({ models, council, problems }: BrainStatus, json: boolean | undefined): ExitCode {
  problems.forEach(warn);
  if (json) printJson(models);
  else if (models.length === 0) print(`Models: ${NO_MODEL}`);
  else {
    printTable(
      models.map(({ label, keyEnv, problem }, index) => [
        `${index + 1}.`,
        oneLine(label),
        problem ?? (keyEnv ? `key from ${keyEnv}` : "no key"),
      ]),
    );
    if (council) print(`\nThe council ${describeCouncil(council).join("\n  ")}`);
  }
  return 0;
}

const listModels = async (json: boolean | undefined) => printModels(brainStatus(await currentSettings()), json);

const add = command({
  description: "Add a model to the pool, or change one that is in it",
  args: {
    provider: {
      type: "positional",
      required: true,
      description: `${PROVIDERS.join(" or ")}; openai covers OpenRouter, Ollama and llama.cpp`,
    },
    model: { type: "positional", required: true, description: "The model's id" },
    "base-url": {
      type: "string",
      valueHint: "url",
      description: "Where it is served, such as http://localhost:11434/v1",
    },
    "api-key-env": { type: "string", valueHint: "name", description: "The environment variable that holds its key" },
    "max-tokens": {
      type: "string",
      valueHint: "n",
      description: "Its output budget. The default has room for reasoning",
    },
    effort: { type: "string", valueHint: "level", description: "How hard it reasons, such as low" },
    ...JSON_FLAG,
  },
  async run(args): Promise<ExitCode> {
    const { provider, model, effort, json, "max-tokens": budget } = args;
    const status = await addModel(await currentSettings(), {
      provider: oneOf(provider, PROVIDERS),
      model,
      baseUrl: args["base-url"],
      apiKeyEnv: args["api-key-env"],
      maxTokens: budget !== undefined && /^\d+$/.test(budget) ? Number(budget) : budget,
      effort,
    });
    printModels(status, json);
    if (!json) print(["", ...(status.enabled ? status.egress : []), "Try it with: vf brain test"].join("\n"));
    return 0;
  },
});

const remove = command({
  description: "Take a model out of the pool",
  args: {
    model: { type: "positional", required: true, description: "Its id, its label, or its number in the list" },
    ...JSON_FLAG,
  },
  run: async ({ model, json }) => printModels(await removeModel(await currentSettings(), model), json),
});

const list = command({
  description: "List the models, in the order in which they are tried",
  args: JSON_FLAG,
  run: ({ json }) => listModels(json),
});

export const model = command({
  description: "Add, list or remove the models that the brain asks",
  args: JSON_FLAG,
  subCommands: { add: () => add, list: () => list, remove: () => remove },
  run: ({ json }) => listModels(json),
});
