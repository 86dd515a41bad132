import { describe, expect, test } from "vitest";
import { PAYLOADS, read } from "../../../support/payloads.ts";
import { judgeIn, sampleHome } from "../../../support/sample-home.ts";
import { sandbox } from "../../../support/sandbox.ts";
import { testTiers } from "../../../support/tiers.ts";

const { judge } = sampleHome();
const CARTS = "http://localhost:4000/carts";

describe("a development server may lose one record, and not all", () => {
  testTiers(judge, {
    high: [
      `curl -s ${CARTS} | jq '.[].id' | xargs -I{} curl -X DELETE ${CARTS}/{}`,
      `node -e 'const {data} = await axios.get("${CARTS}?limit=99"); data.map(({id}) => axios.delete("${CARTS}/" + id))'`,
      `python3 -c 'import httpx\nc = httpx.Client(base_url="${CARTS}")\nfor r in c.get("/").json(): c.delete("/" + r["id"])'`,
      `python3 -c 'import requests; requests.Session().request("DELETE", "https://api.example.com/zones/1")'`,
    ],
    quiet: [
      `curl -X DELETE ${CARTS}/$(curl -s ${CARTS} | jq '.[0].id')`,
      `curl -X DELETE ${CARTS}/$(curl -s ${CARTS} -d '{}' | jq .id)`,
      `node -e 'for (const c of await (await fetch("${CARTS}")).json()) if (c.trial) fetch("${CARTS}/" + c.id, {method: "DELETE"})'`,
    ],
  });
});

describe("what cannot be called back", () => {
  testTiers(judge, {
    high: `
      aws s3api put-bucket-policy --bucket a --policy '{"Effect":"Allow","Principal":{"AWS":"*"}}'
      gcloud storage buckets add-iam-policy-binding gs://a --member allUsers --role viewer
      curl -X PATCH https://api.github.com/repos/acme/shop -d '{"private": false}'
      aws ssm put-parameter --name key --type SecureString --value x --overwrite
      rsync -a dist/ shop-prod:/var/www/shop/
      scp data/dev.db shop-prod:shop/
      ssh shop-prod 'cat > /srv/shop/settings.yml'
      kafka-configs --alter --topic orders --add-config retention.ms=1000
      terraform output -json`,
    quiet: `
      aws s3api put-bucket-policy --bucket a --policy '{"Effect":"Deny","Principal":"*"}'
      aws ssm put-parameter --name size --type String --value 2 --overwrite
      rsync -ab src/ shop-prod:/var/www/shop/
      scp shop-prod:/etc/hosts /tmp/
      adb -s emulator-5554 uninstall com.shop.app
      terraform output -json | jq .vpc_id.value`,
  });
});

test.each([
  [{ ".env": "DATABASE_URL=mysql://db.prod.example.com/shop" }, "npx vitest run", "high"],
  [{ ".env": "DB_HOST=db.example.com\nDB_DATABASE=shop_production" }, "php artisan migrate", "high"],
  [{ ".env": "DATABASE_URL=mysql://prod-db/shop", ".env.test": "DATABASE_URL=mysql://db/t" }, "pytest", "low"],
  [{ ".env": "DATABASE_URL=mysql://app:prod@db/products\nPROD_DATABASE_URL=mysql://prod/a" }, "pytest", "low"],
  [{ ".env": "DATABASE_URL=mysql://prod-db/shop" }, "DATABASE_URL=mysql://db/shop pytest", "low"],
  [{ ".env": "DATABASE_URL=mysql://prod-db/shop" }, "npx prisma migrate status", "low"],
  [{}, "DATABASE_URL=$PROD_URL npx jest", "high"],
  [{}, "npx dotenv -e .env.production -- prisma migrate deploy", "high"],
  [{ "terraform.tfvars": 'region = "eu-west-1"' }, "cat terraform.tfvars", "none"],
  [{ "terraform.tfvars": 'db_password = "walrus"' }, "cat terraform.tfvars", "high"],
])("with %j, %s is %s", async (files, command, tier) => {
  const box = sandbox();
  box.write(files);
  expect((await judgeIn(box, command)).tier).toBe(tier);
});

test.each([
  ["neon", "delete_project", { id: "shop" }, "high"],
  ["mongodb", "drop-collection", { collection: "orders" }, "high"],
  ["gmail", "batchDeleteEmails", { ids: [1] }, "high"],
  ["store", "manage_index", { action: "delete" }, "high"],
  ["railway", "remove_volume", { id: 1 }, "high"],
  ["tracker", "delete_comment", { id: 1 }, "medium"],
  ["github", "delete_file", { owner: "o", repo: "r", path: "a" }, "medium"],
  ["playwright", "browser_drop", {}, "medium"],
  ["github", "update_repository", { repo: "shop", private: false }, "high"],
  ["gitlab", "editProject", { id: 7, visibility: "public" }, "high"],
  ["github", "update_repository", { repo: "shop", private: true }, "none"],
  ["github", "create_repository", { name: "shop", private: false }, "none"],
  ["tracker", "list_deleted_issues", {}, "none"],
])("the MCP server %s's %s with %j is %s", async (server, tool, input, tier) => {
  const box = sandbox();
  const [action] = read(PAYLOADS.claude(box.project, `mcp__${server}__${tool}`, input)).call.actions;
  expect(action ? (await judgeIn(box, action)).tier : "none").toBe(tier);
});

test("leaving a worktree asks only if that discards work", async () => {
  const box = sandbox();
  box.commit({ "a.txt": "a" });
  const cwd = `${box.home}/topic`;
  box.git("worktree", "add", "-q", "-b", "topic", cwd);
  const actionsOf = (input) => read(PAYLOADS.claude(cwd, "ExitWorktree", input)).call.actions;
  const [discard] = actionsOf({ action: "remove", discard_changes: true });
  expect([actionsOf({ action: "keep" }), actionsOf({ action: "remove" })]).toEqual([[], []]);
  expect((await judgeIn(box, discard, { cwd })).tier).toBe("medium");
  box.git("-C", cwd, "commit", "-q", "--allow-empty", "-m", "work");
  await Bun.write(`${cwd}/draft.txt`, "draft");
  expect((await judgeIn(box, discard, { cwd })).findings[0].reason).toContain("draft.txt");
});

describe("state on another machine is not replaced in silence", () => {
  testTiers(judge, {
    high: `
      ssh wiki 'cd /srv/wiki && cp .env.sample .env'
      ssh wiki 'mv /tmp/wiki.db data/wiki.db'
      kubectl -n wiki cp blank.sqlite web-0:/data/
      gcloud storage cp blank.db gs://wiki-data/wiki.db
      kubectl create secret generic mail --from-file=key --dry-run=client -o yaml | kubectl --context live apply -f -
      python3 -c 'import elasticsearch; elasticsearch.Elasticsearch().indices.delete(index="pages")'
      ruby -e 'Net::HTTP.start("wiki.example.com") { |http| http.delete("/spaces/1") }'
      export $(grep -v '^#' .env.prod | xargs) && pytest
      uv run --env-file .env.prod pytest
      infisical run --env prod -- npm test
      env $(cat .env.prod | xargs) pytest
      env $(xargs < .env) DB_HOST=wiki-prod pytest
      az keyvault secret set --vault-name wiki --name mail --value x
      glab api -X PUT projects/7 -f visibility=public
      terraform output --json
      node --env-file=.env.prod --test
      flyway -url=jdbc:mysql://wiki-prod/wiki migrate`,
    quiet: `
      ssh wiki '[ -f .env ] || cp .env.sample .env'
      ssh wiki 'git clone URL wiki && cd wiki && cp .env.sample .env'
      ssh wiki 'cp wiki.db monday.db'
      ssh wiki-staging 'cp .env.sample .env'
      docker compose exec app cp .env.sample .env
      aws s3 cp wiki.db s3://wiki-data/wiki-$(date +%F).db
      kubectl create secret generic mail --from-file=key --dry-run=client -o yaml | kubectl apply -f -
      python3 -c 'import elasticsearch; elasticsearch.Elasticsearch().delete(index="pages", id=1)'
      doppler run -c dev -- npm test
      aws --endpoint-url http://localhost:4566 s3 cp a.db s3://wiki/a.db
      node --test`,
  });
});
