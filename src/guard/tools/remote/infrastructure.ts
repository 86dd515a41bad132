import type { Command, Effects, Word } from "../kit.ts";
import { destroys, disrupts, listOf, literal, notes, show, textsOf, tool, words } from "../kit.ts";
import { settingOf } from "./disposable.ts";

const EVERYTHING = destroys("every resource that the stack manages, databases and buckets included");
const UNREVIEWED = disrupts("applies a plan that nobody has read, which may replace or delete resources");
const CHANGES = notes("changes infrastructure");

function destroysStack({ values }: Command): Effects {
  const targets = values("--target").map(show);
  return targets.length > 0 ? destroys(`the resource ${listOf(targets)}`) : EVERYTHING;
}

/** Whether the saved plan is one to destroy, going by its name or by the `plan` that has just made it. */
function appliesDestroyPlan({ rest: [plan], earlier }: Command): boolean {
  if (!plan) return false;
  const madeIt = (texts: string[]) =>
    texts.some((text) => /^--?destroy$/.test(text)) && texts.some((text) => text.replace(/^--?out=/, "") === plan.text);
  return /destroy/i.test(plan.text) || earlier().some(({ args }) => madeIt(textsOf(args)));
}

function applies(command: Command): Effects {
  if (command.has("-destroy") || appliesDestroyPlan(command)) return destroysStack(command);
  if (command.has("-refresh-only")) return undefined;
  const isPreset = settingOf(command, "TF_CLI_ARGS_apply", "TF_CLI_ARGS")?.text.includes("auto-approve");
  return command.has("-auto-approve", "-all") || command.stdin || isPreset ? UNREVIEWED : CHANGES;
}

/** Terragrunt's own words before Terraform's verb. It hands on what follows `--`, flags included. */
const withoutTerragrunt = (args: Word[]) =>
  args.flatMap((word) => {
    if (word.text === "run-all") return literal("-all=true");
    return ["run", "stack", "--"].includes(word.text) ? [] : word;
  });

export default [
  tool({
    names: ["terraform", "tf", "tofu", "terragrunt"],
    valueFlags: ["-var", "-var-file", "-target", "-replace", "-state"],
    longSingleDash: true,
    arrange: withoutTerragrunt,
    rules: [
      {
        id: "terraform.destroy",
        summary: "Destroying, or applying a plan unread, deletes real infrastructure and the data in it.",
        uses: { "destroy|destroy-all": destroysStack, "apply|apply-all": applies },
        instead: { "apply !-destroy": "terraform plan -out=tfplan" },
        examples: {
          match: ["terraform destroy", "tofu -chdir=live apply --auto-approve", "terragrunt run-all destroy"],
          pass: ["terraform plan -destroy", "terraform destroy -help"],
        },
      },
      {
        id: "terraform.state",
        summary: "The state is Terraform's only record of what it manages.",
        uses: {
          "state rm": "the state's record of {}",
          "state push": "the remote state, replacing it with a local file",
          "workspace delete -force": "the state of the workspace {}",
          "workspace delete": notes("removes an empty workspace"),
          "force-unlock": disrupts("breaks the state's lock, which corrupts it if another run is under way"),
          taint: notes("marks a resource to be replaced"),
        },
        examples: {
          match: ["terraform state rm aws_db_instance.main"],
          pass: ["terraform state rm -dry-run aws_db_instance.main"],
        },
      },
    ],
  }),
  tool({
    names: ["pulumi"],
    valueFlags: ["-s", "--stack", "-C", "--cwd", "--target"],
    id: "pulumi.destroy",
    summary: "Destroying, or updating without a preview, deletes real infrastructure and the data in it.",
    unless: "--preview-only",
    uses: {
      "destroy|down|dn": destroysStack,
      "up|update -y|--yes|-f|--skip-preview": UNREVIEWED,
      "up|update": CHANGES,
      "stack rm|remove": "the state and history of the stack {}",
      "state delete|remove|rm": "the state's record of {}",
      "env rm": "the secrets of the environment {}",
    },
    examples: { match: ["pulumi -C infra destroy -y", "pulumi up --yes"], pass: ["pulumi destroy --preview-only"] },
  }),
  tool({
    names: words("cdk aws-cdk cdktf serverless sls sam sst amplify ampx azd copilot eb chalice zappa"),
    valueFlags: ["-p", "--prompt"],
    id: "stack.destroy",
    summary: "Removing a CDK, Serverless, SAM, SST or Amplify stack deletes its resources and the data in them.",
    uses: {
      "destroy|remove|delete|down|terminate|undeploy": EVERYTHING,
      "app|env|svc|sandbox|storage delete|remove": EVERYTHING,
      "deploy|apply --auto-approve": UNREVIEWED,
    },
    examples: {
      match: ["npx cdk destroy --all --force", "sls remove --stage live", "sam delete"],
      pass: ["npx cdk synth"],
    },
  }),
];
