import { type Command, type Effects, tool, words } from "../kit.ts";
import { requestEffects } from "./api-request.ts";
import { deletesObjects, mirrors } from "./objects.ts";
import { deletesResource } from "./resource-verbs.ts";
import { sqlIn } from "./sql/session.ts";

function callsAzure({ value }: Command): Effects {
  const url = value("-u", "--url", "--uri");
  return url && requestEffects({ method: value("-m", "--method")?.text.toUpperCase() ?? "GET", url, body: "" });
}

export default [
  tool({
    names: ["gcloud"],
    valueFlags: words("--project --zone --region --format --filter --account --sql --ddl"),
    arrange: (args) => args.filter(({ text }) => text !== "alpha" && text !== "beta"),
    id: "gcloud.delete",
    summary: "With --quiet, Google Cloud deletes projects, databases, disks and buckets without asking.",
    uses: {
      "storage rm": deletesObjects,
      "storage rsync": mirrors("--delete-unmatched-destination-objects"),
      "sql connect": sqlIn(),
      "sql backups restore": "the instance's present data, replacing it with a backup",
      "spanner databases --sql|--ddl": sqlIn({ sql: "--sql --ddl" }),
    },
    effect: deletesResource("Google Cloud"),
    examples: {
      match: ["gcloud --project live sql instances delete shop -q", "gcloud storage rm -r gs://media"],
      pass: ["gcloud functions describe delete", "gcloud logging read delete", "gcloud help projects delete"],
    },
  }),
  tool({
    names: ["bq"],
    valueFlags: ["--project_id", "--location", "--format"],
    id: "bigquery.delete",
    summary: "A deleted or replaced BigQuery table can be brought back for a few days at most.",
    unless: "--dry_run",
    uses: {
      "rm|truncate": "the BigQuery data in {}",
      "query|load --replace": "the present rows of the destination table",
      query: sqlIn({ operands: true, dialect: { likeMysql: true } }),
    },
    examples: {
      match: ["bq rm -r -f sales", "bq query 'DELETE FROM `sales.orders` WHERE true'"],
      pass: ["bq ls sales"],
    },
  }),
  tool({
    names: ["az"],
    valueFlags: words(
      "-n --name -g --resource-group --subscription --query -o --ids -m --method -u --url --uri --mode",
    ),
    id: "azure.delete",
    summary: "With --yes, Azure deletes a resource, or a group with everything in it, without asking.",
    unless: "--what-if",
    uses: {
      rest: callsAzure,
      "deployment group create --mode=complete|Complete": "the resources that the template does not list",
      "storage blob sync --delete-destination": "the blobs that the source lacks",
    },
    effect: deletesResource("Azure"),
    examples: {
      match: ["az group delete -n live --yes", "az storage blob delete-batch -s uploads"],
      pass: ["az vm show -n delete -g live", "az group list"],
    },
  }),
  tool({
    names: words(`doctl hcloud linode-cli linode vultr-cli scw civo exo oci ibmcloud openstack yc upctl databricks
      runpodctl vastai`),
    id: "cloud.delete",
    summary: "A deleted server, volume or managed database takes its data with it.",
    effect: deletesResource(),
    examples: {
      match: ["doctl compute droplet delete web-1 -f", "hcloud volume delete data"],
      pass: ["doctl compute droplet list", "hcloud server describe delete"],
    },
  }),
];
