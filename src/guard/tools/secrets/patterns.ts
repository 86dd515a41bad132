// What a search pattern or a query says about the lines that it picks.
import { isSecretVariable, type Word } from "../kit.ts";
import type { Secret } from "./secret.ts";

const SUGGESTS_SECRETS =
  /key|tok|secret|pass|cred|auth|api|private|aws|azure|openai|anthropic|gemini|stripe|supabase|github|gh_|slack|twilio|database|db_|postgres|mongo|redis/i;
const PLAIN_SETTING =
  /(?:^|[_.-])(?:port|host|hostname|env|debug|level|model|region|endpoint|mode|version|name|id|email|type|user|username|enabled|path|dir|tz|server|context|namespace|metadata|labels|annotations|registry|timeout|limit|origins?|domain|bucket|profile|provider|flags?|(?:base|api|app|site|frontend|backend|supabase)_url|expir\w+)$|^(?:(?:next_|expo_)?public|vite|react_app|feature|enable|disable|log|cors)(?:_|$)/i;

/** Whether a variable or a field has the name of a setting that is no secret. */
export function isPlainSetting(name: string): boolean {
  return PLAIN_SETTING.test(name.replace(/(?<=[a-z])[A-Z]/g, "_$&")) && !/secret|key/i.test(name);
}

/** Whether a search can only pick lines that hold no secret. */
export function picksPlainLines(pattern: string, { kind }: Secret): boolean {
  // Section headings, comments and the shell's function names.
  if (/^\^?\\\[|^\^#$|^\^?\w* \(\)$/.test(pattern)) return true;
  return pattern.split(/\\?\|/).every((choice) => {
    const name = choice.replace(/\\[bs<>]\*?|\[[\w-]+\][*+]|\.\*$|^\^?export |[\\^$()=:"]/g, "");
    if (!/^[\w-]+$/.test(name) || isSecretVariable(name)) return false;
    if (isPlainSetting(name)) return true;
    // Most of the environment is harmless: GITHUB_ACTIONS is, where GITHUB_ and GITHUB_API may not be.
    if (kind === "environment") return !SUGGESTS_SECRETS.test(/_(?!ACCESS|SE)([A-Z]{4,})$/.exec(name)?.[1] ?? name);
    return !SUGGESTS_SECRETS.test(name) && pattern.endsWith("=");
  });
}

/** Whether a sed or awk program only acts on such lines, as `/^PORT=/p` does. */
export function addressesPlainLines(script: string, secret: Secret): boolean {
  const [, pattern, action = ""] = /^\s*(?:s(?=\/.*p$))?\/([^/]{1,200})\/(.*)$/s.exec(script) ?? [];
  // A range that begins at a shell function's name is its body.
  if (pattern?.endsWith(" ()") && action.startsWith(",")) return true;
  return pattern !== undefined && !/^\s*(?:[!,]|\|\|)/.test(action) && picksPlainLines(pattern, secret);
}

/** Whether `grep -o` stops before the value. */
export function matchesOnlyNames(pattern: string): boolean {
  const outsideSets = pattern.replace(/\[\^[^\]]{0,20}=[^\]]{0,20}\]|\[[\w-]{1,20}\]|\(\?==\)/g, "");
  return /^\^|=$|^[A-Z_|]+$/.test(pattern) && !/=[^|)]|\.[*+{]|\[\^|\\S/.test(outsideSets);
}

/** Whether the first field stops before the value. Cut at a blank or a comment, `NAME=value` is still whole. */
export function partsNameFromValue(separator: Word | undefined): boolean {
  return separator !== undefined && !/^[#\s]+$/.test(separator.text);
}

/** Whether a search is after a credential, wherever one may have been left. */
export function seeksSecrets(pattern: string): boolean {
  return /api.?key|_key|token|secret|password/i.test(pattern);
}
