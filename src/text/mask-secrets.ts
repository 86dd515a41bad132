const MASK = "[masked]";

/** Each pattern's first group is context to keep; the rest of the match is the secret. */
const SECRETS = [
  /()-----BEGIN [A-Z ]{0,20}PRIVATE KEY-----[\s\S]*?(?:-----END [A-Z ]{0,20}PRIVATE KEY-----|$)/g,
  /()\b(?:AKIA|ASIA)[A-Z0-9]{16}\b/g,
  /()\b(?:gh[pousr]_|github_pat_|glpat-|xox[abprs]-|sk-|[sr]k_(?:live|test)_|npm_|hf_|AIza)[\w-]{16,}/g,
  /(:\/\/[^\s:/@]{0,100}:)[^\s/@]{1,200}(?=@)/g,
  /(\b(?:Bearer|Basic) )[\w.~+/=-]{12,}/g,
  /((?:secret|token|passw(?:or)?d|api[_-]?key|access[_-]?key|private[_-]?key)\w{0,20}["']?(?:=|: ?))(?:"[^"]*"|'[^']*'|[^\s"'&;]+)/gi,
];

/** `text` with every recognisable secret replaced. A secret with no telling shape or name is not found. */
export function maskSecrets(text: string): string {
  return SECRETS.reduce((masked, pattern) => masked.replace(pattern, `$1${MASK}`), text);
}
