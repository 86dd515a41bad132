import type { Settings } from "../../config/settings.ts";
import { DEFAULT_POLICY, type Policy } from "./policy.ts";

/** Never throws: whatever is wrong with the settings, the built-in rules stay on. */
export async function loadPolicy(_settings: Settings): Promise<Policy> {
  return DEFAULT_POLICY;
}
