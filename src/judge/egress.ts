import type { Settings } from "../config/settings.ts";
import { readTypesafe } from "../config/typesafe.ts";
import { resolveEndpoint } from "./endpoint.ts";

/** What the judge sends and where, as lines of plain text. It reads the same whether the judge is on or off. */
export function egressNotice(settings: Settings): string {
  const { url } = resolveEndpoint(settings.env);
  const treatment = readTypesafe(settings).value.redactSecrets
    ? "Recognisable secrets are masked first (typesafe.redactSecrets); the rest is sent verbatim."
    : "It is sent verbatim, with any secret in it. typesafe.redactSecrets masks the recognisable ones.";
  return [
    `Data egress: while the judge is on, it sends this to ${url?.href ?? "TYPESAFE_BASE_URL, once that is valid"}`,
    "  reviewer      the unified diff of a unit's changes, and its goal",
    "  goalCoverage  the unified diff, and the goal",
    "  risk          the raw shell command, unless it provably only reads or is blocked already",
    "  planner       a unit's name and full spec, and the ready engines with vf's description of each",
    "  test          a fixed sample, with nothing from the repository",
    treatment,
    "The key travels only as a header. Settings, environment variables and git history are never sent.",
  ].join("\n");
}
