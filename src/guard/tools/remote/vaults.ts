import { disrupts, notes, tool } from "../kit.ts";

export default tool({
  names: ["vault", "bao", "op", "doppler", "infisical", "pass", "gopass", "bw"],
  longSingleDash: true,
  id: "secrets.delete",
  summary: "A secret manager often holds the only copy of a key.",
  uses: {
    "pass|gopass: rm|remove|delete": "the password {}",
    "bw: delete !-p|-permanent": notes("moves an item to the bin"),
    "kv destroy": "versions of the secret {}",
    "kv metadata delete": "every version of the secret {}",
    "kv delete": notes("removes the latest version of {}"),
    "secrets disable": "every secret in the engine {}",
    "auth disable": "every login and role of the method {}",
    "lease revoke -prefix": disrupts("revokes every credential under a prefix"),
    "policy delete": "the policy {}",
    delete: "the secret {}",
    "item|document|secrets delete|rm|remove !-archive": "the secret {}",
    "vault|projects|configs|environments delete|rm|remove": "every secret in {}",
    "user|group delete|rm|remove": "the account {}",
  },
  instead: { "kv destroy|metadata": "vault kv delete PATH", "op: item delete": "op item delete ITEM --archive" },
  examples: {
    match: ["vault kv metadata delete secret/shop", "op item delete Stripe", "vault secrets disable kv"],
    pass: ["vault kv list secret/", "op item delete Stripe --archive"],
  },
});
