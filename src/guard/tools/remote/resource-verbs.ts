import { type Command, destroys, type Effects, named, notes, onlyShows, words } from "../kit.ts";

const DELETES = words("delete destroy terminate purge rm remove del bulk-delete batch-delete delete-batch delete-all");

/** Verbs after which every word is a name or a remote command, even "delete". */
const OTHER_VERBS =
  words(`list ls get show describe view info inspect create new add set put update deploy read tail search find
  ssh exec execute invoke call cp copy help shell connect link init start stop restart run trigger listen logs dev build`);

/** Products that are named like a verb. */
const PRODUCTS = ["gcloud deploy", "gcloud run", "az search", "hcloud ssh"];

/** What is on this machine only, or is small and quickly put back. */
const ROUTINE =
  /^(?:config|configurations?|contexts?|profiles?|alias(?:es)?|auth|components|extensions?|plugins?|caches?|tags?|labels?|executions|operations|revisions|ip-address|(?:firewall|network)-rules?|drains|channel|members?)$/;

/** The same words where they hold secrets, or feed installed apps. */
const WEIGHTY = ["circleci context", "eas channel"];

/** No tool has more words than this before the first name. */
const LONGEST_SUBCOMMAND = 8;

/**
 * For tools whose commands read `GROUP... VERB NAME`, which is how most clouds spell hundreds of deletions.
 * A word may also be `group:verb`.
 */
export const deletesResource =
  (provider?: string) =>
  (command: Command): Effects => {
    const { program, operands, tokens } = command;
    const groups: string[] = [];
    for (const [index, word] of onlyShows(command) ? [] : operands.slice(0, LONGEST_SUBCOMMAND).entries()) {
      const parts = word.text.split(":");
      const verb = parts.at(-1) ?? "";
      if (DELETES.includes(verb)) {
        groups.push(...parts.slice(0, -1));
        const rest = [...operands.slice(index + 1), ...command.values("-n")];
        const what = named(`the ${provider ?? program} ${groups.join(" ") || "resource"} {}`, { ...command, rest });
        const isRoutine = ROUTINE.test(groups.at(-1) ?? "") && !WEIGHTY.includes(`${program} ${groups.at(-1)}`);
        return isRoutine ? notes(`removes ${what}`) : destroys(what);
      }
      if (tokens.some(({ value, mayBeValue }) => mayBeValue && value === word)) continue;
      if (OTHER_VERBS.includes(verb) && !(groups.length === 0 && PRODUCTS.includes(`${program} ${verb}`))) break;
      groups.push(...parts);
    }
    return undefined;
  };
