import type { BrainModel, BrainSettings } from "../../config/brain.ts";
import type { Env } from "../../config/paths.ts";
import { type AssembleBrainTiersOptions, assembleBrainTiers, type BrainTiers } from "../assemble.ts";
import type { Provider } from "../provider.ts";
import { ANTHROPIC_BASE_URL, createAnthropicProvider } from "../providers/anthropic.ts";
import { isLoopback } from "../providers/http.ts";
import { createOpenAiProvider, OPENAI_BASE_URL, OPENROUTER_HOST } from "../providers/openai.ts";

const VENDORS = {
  anthropic: {
    baseUrl: ANTHROPIC_BASE_URL,
    urlEnv: "ANTHROPIC_BASE_URL",
    keyEnv: "ANTHROPIC_API_KEY",
    create: createAnthropicProvider,
  },
  openai: {
    baseUrl: OPENAI_BASE_URL,
    urlEnv: "OPENAI_BASE_URL",
    keyEnv: "OPENAI_API_KEY",
    create: createOpenAiProvider,
  },
};

/** Where a model's calls go, and with which key. It never holds the key. */
export interface Endpoint {
  label: string;
  host: string;
  /** It is on this machine. */
  local: boolean;
  keyEnv: string | undefined;
  /** Why it cannot be called from this environment. */
  problem: string | undefined;
}

export function labelOfModel({ provider, model, baseUrl }: BrainModel): string {
  return `${provider}/${model}${baseUrl ? `@${new URL(baseUrl).host}` : ""}`;
}

export function endpointOf(model: BrainModel, env: Env): Endpoint {
  const vendor = VENDORS[model.provider];
  const url = new URL(model.baseUrl ?? vendor.baseUrl);
  const { host, protocol } = url;
  const local = isLoopback(url);
  // A vendor's key is never offered to somebody else's server unless apiKeyEnv says so.
  const usual = new Map([
    [new URL(vendor.baseUrl).host, vendor.keyEnv],
    [OPENROUTER_HOST, "OPENROUTER_API_KEY"],
  ]);
  const needed = model.apiKeyEnv ?? usual.get(host);
  const keyEnv = needed ?? (local && env[vendor.keyEnv] ? vendor.keyEnv : undefined);
  let problem: string | undefined;
  if (needed && !env[needed]?.trim()) problem = `${needed} is not set`;
  else if (keyEnv && protocol === "http:" && !local) problem = `its key would travel unencrypted to ${host}; use https`;
  return { label: labelOfModel(model), host, local, keyEnv, problem };
}

/**
 * The model with the gateway that the vendor's own variable names, if any. That is read when a model is added and never
 * when it is called, because a repository can set variables for its host's hooks.
 */
export function withGateway(model: BrainModel, env: Env): BrainModel {
  const { urlEnv, keyEnv } = VENDORS[model.provider];
  if (model.baseUrl || !env[urlEnv]) return model;
  return { ...model, baseUrl: env[urlEnv], apiKeyEnv: model.apiKeyEnv ?? (env[keyEnv] ? keyEnv : undefined) };
}

/** For a model that goes to its vendor although the vendor's variable names a gateway. */
export function gatewayWarning(model: BrainModel, env: Env): string | undefined {
  const { urlEnv } = VENDORS[model.provider];
  if (model.baseUrl || !env[urlEnv]) return undefined;
  return `${labelOfModel(model)} goes to its vendor: ${urlEnv} counts only when a model is added, or give it a baseUrl`;
}

/** Throws if the model cannot be called from this environment. */
export function providerFor(model: BrainModel, env: Env): Provider {
  const { keyEnv, problem } = endpointOf(model, env);
  if (problem) throw new Error(problem);
  const { baseUrl, effort } = model;
  return VENDORS[model.provider].create({ baseUrl, effort, apiKey: keyEnv && env[keyEnv]?.trim() });
}

/** The first model of each label. */
export function distinctModels<M extends BrainModel>(models: readonly M[]): M[] {
  const labels = models.map(labelOfModel);
  return models.filter((model, index) => labels.indexOf(labelOfModel(model)) === index);
}

/** Every model that may be called, once each: the pool, then the council's own. */
export function allModels({ models, council }: BrainSettings): BrainModel[] {
  const all = [...models, ...(council.enabled === false ? [] : [...council.voters, council.judge ?? []].flat())];
  return distinctModels(all);
}

type Runtime = Omit<AssembleBrainTiersOptions, "config" | "resolveProvider">;

export function tiersFor(config: BrainSettings, env: Env, runtime: Runtime = {}): BrainTiers {
  const labelled = <M extends BrainModel>(model: M) => ({ ...model, label: labelOfModel(model) });
  const { voters, judge } = config.council;
  const council = { ...config.council, voters: voters.map(labelled), judge: judge && labelled(judge) };
  return assembleBrainTiers<BrainModel>({
    ...runtime,
    config: { ...config, models: config.models.map(labelled), council },
    resolveProvider: (model) => providerFor(model, env),
  });
}
