import { byName, commandOf, fitting, type Invocation, isSecretVariable, words } from "../kit.ts";

/** The uses that print a credential, by the names of the programs. */
const PRINTERS = byName({
  "gh glab": ["gh: auth token", "auth status -t|--show-token", "config get token*"],
  git: ["credential|credential-* fill|get"],
  aws: [
    "secretsmanager get-secret-value|batch-get-secret-value",
    "ssm get-parameter* --with-decryption",
    "configure export-credentials",
    "iam create-access-key",
    "eks get-token",
    "kms decrypt",
    "* get-login-password|get-authorization-token|get-role-credentials",
    "sts get-session-token|assume-role*",
  ],
  gcloud: [
    "... print-access-token|print-identity-token|print-refresh-token",
    "... secrets versions access !--out-file",
  ],
  az: [
    "account get-access-token",
    "keyvault secret show",
    "... keys list",
    "... credential show",
    "... show-connection-string",
  ],
  "kubectl oc": [
    "... get secret|secrets|secret/*|secrets/*|*,secret*|secret*,* -o|--output|--template=json|yaml|*.data*|*{}*|*{.}*",
    "config view --raw|--flatten",
    "create token",
    "view-secret *",
    "whoami -t|--show-token",
  ],
  "vault bao": ["kv get", "print token", "token create", "read *"],
  security: ["find-generic-password|find-internet-password -w|-g", "dump-keychain -d"],
  "secret-tool": ["lookup|search"],
  op: ["read|inject !-o|--out-file", "document get !-o|--out-file", "item get --reveal|--otp"],
  bw: ["get password|item|totp|notes", "list items"],
  "pass gopass": ["show|cat * !-c|--clip"],
  doppler: ["secrets get !--only-names", "secrets download --no-file"],
  infisical: ["export", "secrets get"],
  heroku: ["auth:token|pg:credentials:url"],
  "fly flyctl": ["auth token"],
  sops: ["decrypt * !-i|--in-place|--output", "* -d|--decrypt !-i|--in-place|--output"],
  "ansible-vault": ["view *"],
  gpg: [
    "--export-secret-keys|--export-secret-key !-o|--output",
    "... *secret*|*password*|*credential*|*.env* -d|--decrypt !-o|--output",
  ],
  rails: ["credentials:show"],
  dotenvx: ["keypair"],
  netlify: ["env:list --plain|--json"],
  vercel: ["env pull /dev/stdout"],
  firebase: ["functions:secrets:access|apphosting:secrets:access"],
  convex: ["env list"],
  keyring: ["get *"],
  pulumi: ["config|stack --show-secrets"],
  "terraform tofu": ["state pull"],
  "npm pnpm yarn": ["get ... *_auth*|*_password*|*AuthToken*", "config get ... *_auth*|*_password*|*AuthToken*"],
  railway: [],
});

/** Uses that print every setting when no name follows. Terraform's `-json` is read here as a bundle of letters. */
const PRINT_ALL = [
  "doppler|infisical: secrets !--only-names",
  "heroku: config",
  "railway: variables|variable list !--set",
  "railway: variables|vars !--set",
  "dotenvx: get",
  "terraform|tofu: output -j|--json",
];

/** Uses that print the setting whose name follows. */
const PRINT_ONE = [
  "aws: configure get",
  "heroku: config:get",
  "dotenvx: get",
  "netlify: env:get",
  "convex: env get",
  "terraform|tofu: output -r|-j|--raw|--json",
];

/** Help, and what Vault says of itself. */
const HARMLESS = ["--help", "vault|bao: read sys/*"];

const SYNTAX = {
  names: [],
  valueFlags: words("-o --output -n --namespace --context --profile --region --query --app -a --service --environment"),
};

/** `--query` can pick out the part of an answer that is not secret. */
const PLAIN_QUERY = /(?:^|\.)(?:arn|name|keyname|id|versionid|createddate|expireson|expiration|attributes)$/i;

export const CREDENTIAL_TOOLS = [...PRINTERS.keys()];

/** `terraform output -json | jq .vpc_id` shows no more than `terraform output vpc_id`. */
function picksPlainOutput({ program, output }: Invocation): boolean {
  const query =
    /^(?:terraform|tofu)$/.test(program) && output.to === "pipe" ? output.readers[0]?.args.at(-1) : undefined;
  const name = /^\.(\w+)/.exec(query?.text ?? "")?.[1];
  return name !== undefined && !isSecretVariable(name);
}

export function printsCredential(invocation: Invocation): boolean {
  const uses = PRINTERS.get(invocation.program);
  if (!uses) return false;
  const command = commandOf(invocation.program === "gpg" ? { names: [] } : SYNTAX, invocation);
  const name = fitting(PRINT_ONE, command)?.rest.at(-1)?.text.replace(/[.:-]/g, "_") ?? "";
  const prints = fitting(uses, command) || fitting(PRINT_ALL, command)?.rest.length === 0 || isSecretVariable(name);
  if (!prints || fitting(HARMLESS, command) || command.operands.at(-1)?.text === "help") return false;
  return !picksPlainOutput(invocation) && !PLAIN_QUERY.test(command.value("--query")?.text ?? "");
}
