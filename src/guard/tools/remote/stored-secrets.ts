import { isLiveName } from "../../live-names.ts";
import type { Command, Effects } from "../kit.ts";
import { destroys, isSecretVariable, show, textsOf, tool, withTwoDashes, words } from "../kit.ts";

/** The names alone: what follows `=` or a name is the secret, and a reason is shown and logged. */
function replaces({ rest, value }: Command): Effects {
  const name = value("--secret-id", "--name") ?? rest[0];
  return destroys(`the present value of the secret${name ? ` ${show(name).split("=")[0]}` : ""}, if it has one`);
}

/** Settings and secrets share one store there, so the name has to tell. */
const ifSecret = (command: Command) =>
  command.rest.some(({ text }) => isSecretVariable(text.split("=")[0] ?? "")) ? replaces(command) : undefined;

/** `kubectl create secret --dry-run=client -o yaml | kubectl apply -f -` drops every key that it does not list. */
function replacesLiveSecret({ stdin, args }: Command): Effects {
  const made = textsOf(
    stdin?.from?.find((producer) => producer.args.some(({ text }) => text === "secret"))?.args ?? [],
  );
  return made.includes("create") && isLiveName([...made, ...textsOf(args)].join(" "))
    ? destroys("the present keys of the secret, in what is named as production")
    : undefined;
}

export default tool({
  names:
    words(`gh glab vault bao aws az gcloud op doppler infisical pass gopass wrangler fly flyctl supabase vercel netlify
    heroku circleci kubectl`),
  valueFlags: words("-R --repo -b --body -e --env -o --org -a --app --secret-id --name --profile --region --vault"),
  arrange: withTwoDashes("-cas", "-mount"),
  id: "secrets.overwrite",
  summary:
    "A vault or a CI service takes a new value for a secret without a question, and the old one may be nowhere else.",
  uses: {
    "gh: secret set": replaces,
    "glab: variable update": replaces,
    "vault|bao: kv put !--cas": replaces,
    "vault|bao: write secret/*|kv/*": replaces,
    "aws: secretsmanager put-secret-value": replaces,
    "aws: secretsmanager update-secret --secret-string|--secret-binary": replaces,
    "aws: ssm put-parameter --overwrite !--type=String|StringList": replaces,
    "aws: lambda update-function-configuration --environment": "every variable of the function that is not listed",
    "gcloud: run services update --set-env-vars|--clear-env-vars": "every variable of the service that is not listed",
    "az: keyvault secret set": replaces,
    "op: item edit * password=*|credential=*": "the present password of the item",
    "op: item edit --generate-password": "the present password of the item",
    "doppler|infisical|fly|flyctl|supabase: secrets set|upload|import": replaces,
    "wrangler: secret put|bulk": replaces,
    "pass|gopass: insert|generate -f|--force|-i|--in-place": replaces,
    "kubectl: apply|replace": replacesLiveSecret,
    "circleci: context store-secret|remove-secret": "a secret of the context",
    "vercel: env add --force": replaces,
    "vercel: env update": replaces,
    "netlify: env:import -r|--replace-existing": "every variable of the site",
    "heroku|netlify: config:set|config:unset|config:remove|env:set": ifSecret,
  },
  instead: { "kv put": "vault kv patch PATH KEY=VALUE" },
  examples: {
    match: [
      "kubectl create secret generic db -o yaml --dry-run=client | kubectl -n prod apply -f -",
      "gh secret set DEPLOY_KEY --body x",
      "vault kv put secret/shop token=x",
      "heroku config:unset STRIPE_KEY",
    ],
    pass: ["gh secret list", "vault kv put -cas=0 secret/new token=x", "heroku config:set LOG_LEVEL=debug"],
  },
});
