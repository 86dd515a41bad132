import { type Command, destroys, disrupts, type Effect, type Effects, notes, show, tool, words } from "../kit.ts";
import { isEmulated, softened } from "./disposable.ts";
import { deletesObjects, mirrors } from "./objects.ts";
import { sqlIn } from "./sql/session.ts";

const DELETES = /^(?:admin-|batch-|force-)?(?:delete|terminate|purge|deregister|release)-(.+)|^(?:delete|destroy)$/;

/** Settings and single entries that ordinary work removes, and that are small or quickly put back. */
const ROUTINE =
  /^(?:tags?|.*-tagging|messages?|message-batch|item|change-set|alarms|dashboards|log-stream|.*-filter|task-definitions?|targets|.*-cors|.*-concurrency|(?:launch-template|policy)-versions?|session|scheduled-action)$/;

/** Flags that name a resource, such as `--table-name` or `--instance-ids`. */
const NAMING = /^--(?!endpoint|final)(?:[\w-]*-)?(?:name|ids?|identifier|arn|url|bucket|cluster)$/;

/** Every global flag that takes a value is listed, so the service and the operation are the first two operands. */
function callsApi({ operands: [service, operation], tokens }: Command): Effects {
  const deletion = DELETES.exec(operation?.text ?? "");
  if (!service || !deletion) return undefined;
  const thing = deletion[1] ?? "stack";
  const at = tokens.findIndex(({ flag = "" }) => NAMING.test(flag));
  const name = at < 0 ? undefined : (tokens[at]?.value ?? tokens[at + 1]?.value);
  const what = `the ${show(service)} ${thing.replaceAll("-", " ")}${name ? ` ${show(name)}` : ""}`;
  return ROUTINE.test(thing) ? notes(`removes ${what}`) : destroys(what);
}

function onAccount(effects: Effect[], command: Command): Effects {
  if (command.args.at(-1)?.text === "help") return undefined;
  return isEmulated(command) ? softened(effects, "in a local emulator") : effects;
}

export default [
  tool({
    names: ["aws"],
    valueFlags: words(`--profile --region --output --query --endpoint-url --color --ca-bundle --cli-binary-format
      --cli-read-timeout --cli-connect-timeout --exclude --include --acl --cache-control --sql --query-string --statement`),
    rules: [
      {
        id: "aws.s3-delete",
        summary: "Objects deleted from a bucket without versioning are gone.",
        uses: { "s3 rm": deletesObjects, "s3 rb": "the bucket {}", "s3 sync": mirrors("--delete") },
        refine: onAccount,
        instead: { "s3 sync": "aws s3 sync SOURCE DESTINATION" },
        examples: {
          match: ["aws --profile live s3 rm s3://media --recursive", "aws s3 sync dist s3://www --delete"],
          pass: ["aws s3 sync dist s3://www", "aws s3 rm s3://media --recursive --dryrun"],
        },
      },
      {
        id: "aws.delete",
        summary: "AWS deletes databases, instances, stacks and keys without asking.",
        unless: "--generate-cli-skeleton",
        uses: {
          "kms schedule-key-deletion": "a KMS key, and so everything encrypted with it",
          "organizations close-account": "a whole AWS account",
          "kms disable-key": disrupts("makes everything that is encrypted with a KMS key unreadable"),
          "organizations leave-organization": disrupts("takes the account out of its organization"),
          "cloudtrail stop-logging": disrupts("stops the account's audit log"),
          "* execute-statement|start-query-execution": sqlIn({ sql: "--sql --query-string --statement" }),
          "route53 change-resource-record-sets --change-batch=*Action*DELETE*": "DNS records",
        },
        effect: callsApi,
        refine: onAccount,
        examples: {
          match: [
            "aws rds delete-db-instance --db-instance-identifier shop",
            "aws ec2 terminate-instances --instance-ids i-1",
          ],
          pass: ["aws ec2 terminate-instances --dry-run --instance-ids i-1", "aws rds delete-db-instance help"],
        },
      },
    ],
  }),
  tool({
    names: ["aws-nuke", "cloud-nuke"],
    id: "aws.nuke",
    summary: "These tools exist to empty a whole cloud account.",
    when: ["aws-nuke: --no-dry-run", "cloud-nuke: aws"],
    destroys: "every resource in the AWS account",
    examples: { match: ["aws-nuke run -c nuke.yml --no-dry-run"], pass: ["cloud-nuke aws --dry-run"] },
  }),
];
