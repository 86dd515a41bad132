import { type Command, type Effects, literal, reveals, tail, tool, words } from "../kit.ts";
import { unlessEmulated } from "./disposable.ts";
import { contentsOf, textsBehind } from "./input.ts";

const PUBLIC_BUCKET = reveals("lets anybody read the bucket, and what is copied from it cannot be called back");
const PUBLIC_SNAPSHOT = reveals("lets every AWS account copy the snapshot");
const PUBLIC_REPOSITORY = reveals("makes the repository public, with all its history");

/** A policy that allows something to `*`. One that cannot be read is taken for an ordinary one. */
function allowsEverybody(command: Command): Effects {
  const given = command.value("--policy") ?? literal("");
  const policy = given.text.startsWith("file://") ? contentsOf(command, [tail(given, 7)]) : textsBehind(given);
  const isOpen = (statement: string) =>
    /"Allow"/.test(statement) &&
    !/"Condition"/.test(statement) &&
    /"Principal"\s*:\s*(?:\{\s*"AWS"\s*:\s*\[?\s*)?"\*"/.test(statement);
  const statements = policy.join("").split(/\}\s*,\s*\{/);
  return statements.some(isOpen) ? PUBLIC_BUCKET : undefined;
}

export default tool({
  names: words("gh glab hf aws gcloud gsutil az mc mcli s3cmd b2 wrangler"),
  valueFlags: words("--acl --policy --member --public-access --visibility --source -s"),
  id: "access.public",
  summary: "What has been public for a minute may have been copied, so making it private again undoes nothing.",
  uses: {
    "gh: repo create|new --public --push": PUBLIC_REPOSITORY,
    "glab: repo update --visibility=public": PUBLIC_REPOSITORY,
    "hf: repo|repos settings --private=false|False": PUBLIC_REPOSITORY,
    "s3api put-bucket-acl --acl=public-*|authenticated-read": PUBLIC_BUCKET,
    "s3api put-bucket-acl --grant-*=*AllUsers*": PUBLIC_BUCKET,
    "s3api put-bucket-policy": allowsEverybody,
    "s3api|s3control put-public-access-block --public-access-block-configuration=*false*": PUBLIC_BUCKET,
    "rds|ec2 modify-*-attribute --values-to-add|--group-names=all": PUBLIC_SNAPSHOT,
    "... buckets add-iam-policy-binding --member=allUsers|allAuthenticatedUsers": PUBLIC_BUCKET,
    "gsutil: iam|acl|defacl ch|set ... allUsers*|AllUsers*|allAuthenticatedUsers*|public-read* !-d": PUBLIC_BUCKET,
    "az: storage container set-permission --public-access=blob|container": PUBLIC_BUCKET,
    "mc|mcli: anonymous|policy set public|download": PUBLIC_BUCKET,
    "s3cmd: setacl --acl-public|-P": PUBLIC_BUCKET,
    "b2: ... update|update-bucket ... allPublic": PUBLIC_BUCKET,
    "wrangler: r2 bucket dev-url enable": PUBLIC_BUCKET,
  },
  refine: unlessEmulated,
  instead: { "gh: repo create": "gh repo create NAME --private --source . --push" },
  examples: {
    match: ["gh repo create shop --public --source . --push", "gsutil iam ch allUsers:objectViewer gs://media"],
    pass: ["aws s3api put-bucket-acl --bucket media --acl private", "gsutil iam ch -d allUsers gs://media"],
  },
});
