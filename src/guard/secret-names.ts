/** A private key is graver than other secrets: it is an identity, and is seldom rotated. */
export type SecretKind = "key" | "secrets";

/** This many characters tell which key it is, and give too little of it away to matter. */
export const MAX_GLIMPSE = 20;

/** Whether a slice of a text is more than a glimpse. A negative place counts from the end; NaN is one not known. */
export function slicesMuch(start: number, end: number): boolean {
  if (start < 0) return Math.min(end, 0) - start > MAX_GLIMPSE;
  return end < 0 || end - start > MAX_GLIMPSE;
}

const TEMPLATE =
  /(?:^|[._-])(?:examples?|samples?|templates?|tmpl|tpl|dist|defaults?|schema|dummy|fake|mock|stub|skel)(?:$|[._-])/;
const SOURCE_OR_PROSE =
  /\.(?:[cm]?[jt]sx?|py|pyi|rb|go|rs|java|kt|swift|cs|php|c|h|cpp|hpp|ex|exs|sh|ps1|vue|svelte|tf|mdx?|rst|html|snap|j2)$/;
const PUBLIC_OR_SEALED = /\.(?:pub|crt|cer|csr|enc|age|sops|vault)$|\.(?:enc|sops|sealed)\./;
const NOT_LIVE = /\/(?:node_modules|site-packages|testdata|fixtures|__fixtures__)\//;
/** Workflows, translations and chart templates speak of secrets without holding any. */
const ABOUT_SECRETS =
  /\/(?:\.github\/workflows|locales?|i18n|translations|templates|schemas?)\/|(?:external|sealed)[_-]secrets?\.[^/]*$/;
const BACKUP_SUFFIX = /(?:\.(?:bak|backup|old|orig|save)|~)$/;

const SSH_KEY = /^id_(?:rsa|dsa|ecdsa|ed25519)|^ssh_host_\w+_key$|_(?:rsa|ecdsa|ed25519)$|^deploy[_-]key$/;
const SSH_PUBLIC = /^(?:config|known_hosts|authorized_keys|allowed_signers|environment$|rc$|agent|sockets$|control)/;
const KEY_FILE = /\.(?:key|pem|p8|p12|pkcs12|pfx|ppk|jks|keystore)$/;
const CERTIFICATE = /cert|chain|bundle|crt|csr|crl|dhparam|(?:^|[._-])(?:ca|root|roots|intermediate)[._-]/;
const KEY_PATH = /\/\.gnupg\/(?:private-keys-v1\.d(?:\/|$)|secring\.gpg$)|\/sops\/age\/keys\.txt$/;

const ENV_FILE = /^\.env(?:rc)?(?:$|[._-])|.\.env$|^\.dev\.vars(?:$|\.)|^\.flaskenv$/;
const SECRET_NAME =
  /^(?:[._]netrc|\.pgpass|\.my\.cnf|\.mylogin\.cnf|\.pypirc|\.git-credentials|\.htpasswd|\.vault[-_](?:token|pass\w*)|\.s3cfg|\.boto|\.dockercfg|\.terraformrc|\.databrickscfg|\.secrets?|\.token|\.credentials|\.pg_service\.conf|\.authinfo|kubeconfig|wallet\.dat|credentials\.tfrc\.json)$/;
const SECRET_DATA =
  /(?:^|[._-])(?:secrets?|credentials|creds)(?:\.\w+)?\.(?:json|ya?ml|toml|ini|txt|csv|properties|tfvars)$|(?:^client_secret|service[_-]?account|firebase-adminsdk|(?:^|[_-])(?:sa|gcp|private)[_-]key).{0,100}\.json$|(?:^terraform|\.auto)\.tfvars(?:\.json)?$|\.(?:tfstate|kdbx?|kubeconfig|keychain(?:-db)?|kwallet|psafe3|keytab|ovpn)$/;
const SECRET_PATH =
  /\/(?:\.aws\/(?:credentials$|(?:sso|cli)\/cache\/)|\.kube\/config$|\.docker\/config\.json$|\.azure\/(?:accesstokens|msal_token_cache)|gcloud\/(?:\w+_(?:credentials|tokens)\.\w+$|credentials\.db$|legacy_credentials\/)|gh\/hosts\.yml$|glab-cli\/config\.yml$|\.config\/(?:hub$|git\/credentials$|rclone\/rclone\.conf$|doctl\/config\.yaml$|stripe\/config\.toml$)|\.fly\/config\.yml$|\.(?:cargo|gem)\/credentials|\.?(?:codex|composer|opencode|pi\/agent|com\.vercel\.cli)\/auth\.json$|\.gemini\/oauth_creds|github-copilot\/(?:hosts|apps)\.json$|huggingface\/token$|\.vibeflow\/typesafe\.env$|\.password-store\/|run\/secrets\/(?!.*\/namespace$).|etc\/g?shadow-?$|proc\/[^/]+\/environ$|login data$|(?:logins\.json|key4\.db)$)/;

const SECRET_FOLDER =
  /(?:^|\/)(?:\.(?:aws|kube|azure|secrets|password-store)|\.config\/(?:gcloud|gh)|run\/secrets)\/?\.?$/;

/** In a project these hold settings; in a home folder, the registry's token. */
const PERSONAL_ONLY = /^\.(?:npmrc|yarnrc\.yml)$/;
const HOME_SHAPED = /^(?:~|\/root|(?:[a-z]:|\/[a-z])?\/(?:home|users)\/[^/]+)$/;

/** What the file at `path` holds, going by its name alone. `home` helps where it is not in a usual place. */
export function secretKindOf(path: string, home?: string): SecretKind | undefined {
  const full = `/${path.slice(-1024).replaceAll("\\", "/").toLowerCase()}`.replace(BACKUP_SUFFIX, "");
  const slash = full.lastIndexOf("/");
  const [folder, name] = [full.slice(1, slash), full.slice(slash + 1)];
  if (TEMPLATE.test(name) && !name.includes("default_credentials")) return undefined;
  if (SOURCE_OR_PROSE.test(name) || PUBLIC_OR_SEALED.test(name) || NOT_LIVE.test(full)) return undefined;

  if (SSH_KEY.test(name) || KEY_PATH.test(full)) return "key";
  if (full.slice(0, slash).endsWith("/.ssh")) return name === "" || SSH_PUBLIC.test(name) ? undefined : "key";
  if (KEY_FILE.test(name)) {
    if (/pub(?:lic|key|[._-])/.test(name)) return undefined;
    if (/key|priv/.test(name) || !name.endsWith(".pem")) return "key";
    // It may hold either, so it is kept from the transcript but is not grave enough to block.
    return CERTIFICATE.test(name) || folder.endsWith("/certs") ? undefined : "secrets";
  }
  if (PERSONAL_ONLY.test(name)) {
    return HOME_SHAPED.test(folder) || folder === home?.toLowerCase() ? "secrets" : undefined;
  }
  if (SECRET_DATA.test(name)) return ABOUT_SECRETS.test(full) ? undefined : "secrets";
  return ENV_FILE.test(name) || SECRET_NAME.test(name) || SECRET_PATH.test(full) ? "secrets" : undefined;
}

export function isSecretFile(path: string): boolean {
  return secretKindOf(path) !== undefined;
}

/** What a folder that exists to hold secrets holds. */
export function secretFolderKindOf(path: string): SecretKind | undefined {
  if (/(?:^|\/)\.(?:ssh|gnupg)\/?\.?$/.test(path)) return "key";
  return SECRET_FOLDER.test(path) ? "secrets" : undefined;
}

const SECRET_WORD =
  /(?:^|_)(?:SECRETS?|TOKEN|PASSWORD|PASSWD|PASSPHRASE|PASS|CREDENTIALS?|APIKEY|PAT|DSN)(?:$|_)|(?:PASSWORD|TOKEN|SECRET)$|._(?:KEY|PWD)$|_KEY_BASE$|CONNECTION_STRING$/;
/** Names that speak of a secret, or of another kind of key or token, without holding one. */
const ABOUT_A_SECRET =
  /_(?:FILE|PATH|DIR|NAME|ID|ARN|URL|URI|ENDPOINT|TYPE|LENGTH|LEN|COUNT|LIMIT|SET|ENABLED|TTL|EXPIRY|HEADER|PREFIX|HELPER|STORE|RATE|USAGE|BUDGET)$|PUBLIC|PUBLISHABLE|^(?:HAS|IS|USE|NUM|MAX)_|(?:CACHE|SORT|PARTITION|PRIMARY|FOREIGN|OBJECT|S3|ISSUE|PROJECT|JIRA|IDEMPOTENCY|CONFIG|PUB|HOST|GPG)_KEY$|(?:NEXT|PAGE|CONTINUATION)_TOKEN$|^GOOGLE_APPLICATION_CREDENTIALS$|^(?:(?:TESTS?|ALL|N|TOTAL|FIRST|SECOND)_)?PASS$|^PASS_|^(?:KEY|TOKEN)_(?:PATTERN|RE|REGEX)$/;
const DATABASE_ADDRESS = /(?:^|_)(?:DATABASE|DB|POSTGRES(?:QL)?|MYSQL|MONGO(?:DB)?)_UR[LI]$/;

export function isSecretVariable(name: string): boolean {
  const upper = name.toUpperCase();
  if (DATABASE_ADDRESS.test(upper)) return !/TEST|PUBLIC|FIREBASE/.test(upper);
  return SECRET_WORD.test(upper) && !ABOUT_A_SECRET.test(upper);
}
