import { type Command, type Effects, reveals, tool } from "../kit.ts";
import { CREDENTIAL_TOOLS, printsCredential } from "./credentials.ts";
import { FILTERS } from "./filters.ts";
import { ECHOES, ENVIRONMENT_LISTERS, reachOf, secretFrom } from "./flow.ts";

function printedSecret(command: Command): Effects {
  const secret = secretFrom(command);
  return secret && reachOf(command, secret).printed ? reveals(`prints ${secret.what} into the transcript`) : undefined;
}

export default [
  tool({
    names: FILTERS,
    id: "secret.file-printed",
    summary:
      "What an agent reads goes to its model's provider and stays in transcripts, so the secret must be rotated.",
    effect: (command) => (printsCredential(command) ? undefined : printedSecret(command)),
    instead: { "... .env|*/.env": "cut -d= -f1 .env" },
    examples: {
      match: ["cat .env", "tail -n 5 ~/.ssh/id_ed25519", "git show HEAD:.env", { kind: "read", path: ".env.local" }],
      pass: ["cat .env.example", "grep -c KEY .env", "cat ~/.ssh/id_ed25519.pub", { kind: "read", path: "src/app.ts" }],
    },
  }),
  tool({
    names: [...ECHOES, ...ENVIRONMENT_LISTERS, "docker", "ps"],
    id: "secret.variable-printed",
    summary: "A token that is printed from the environment stays in the transcript.",
    effect: printedSecret,
    instead: { "echo|printf|printenv: *": 'test -n "$NAME" && echo set', "env|printenv:": "env | cut -d= -f1" },
    examples: {
      match: ["echo $STRIPE_SECRET_KEY", "printenv NPM_TOKEN", "env | grep -i token"],
      pass: ['echo "${NPM_TOKEN:+set}"', "printenv PATH", "env | grep LANG", "env | cut -d= -f1"],
    },
  }),
  tool({
    names: CREDENTIAL_TOOLS,
    id: "secret.credential-printed",
    summary:
      "Some commands exist to print a credential, which belongs in a variable or a pipe and not in a transcript.",
    effect: (command) => (printsCredential(command) ? printedSecret(command) : undefined),
    instead: { "gh: auth token": "VALUE=$(gh auth token)", "terraform: output": "terraform output" },
    examples: {
      match: ["gh auth token", "kubectl get secret db -o yaml", "op read op://dev/db/password"],
      pass: ["gh auth status", "kubectl get secrets", "gh auth token | docker login ghcr.io --password-stdin"],
    },
  }),
];
