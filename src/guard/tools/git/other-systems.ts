// Version control other than git. vf does not ask these what is unsaved, so it assumes the loss.
import { disrupts, notes, tool } from "../kit.ts";

const EDITS = disrupts("discards any uncommitted changes");
const UNTRACKED = disrupts("deletes any untracked files");
const DISCARD = { id: "vcs.discard", summary: "Mercurial and Subversion keep no copy of uncommitted work either." };

export default [
  tool({
    names: ["hg"],
    ...DISCARD,
    unless: "-n",
    uses: {
      "purge|clean !-p|--print": UNTRACKED,
      "revert -a|--all -C|--no-backup": EDITS,
      "update|up|checkout -C|--clean": EDITS,
    },
    instead: { "revert|update|up|checkout": "hg shelve" },
    examples: {
      match: ["hg purge --all", "hg update -C", "hg revert -aC"],
      pass: ["hg purge --print", "hg revert --all", "hg update default"],
    },
  }),
  tool({
    names: ["svn"],
    ...DISCARD,
    uses: { "revert -R|--recursive|--depth": EDITS, "cleanup --remove-unversioned|--remove-ignored": UNTRACKED },
    examples: { match: ["svn revert -R .", "svn cleanup --remove-unversioned"], pass: ["svn revert a.c"] },
  }),
  tool({
    names: ["jj"],
    valueFlags: ["-R", "--repository", "-r", "--at-op", "--config"],
    id: "jj.abandon",
    summary: "Only Jujutsu's operation log leads back to an abandoned change, and it can be abandoned too.",
    uses: {
      abandon: disrupts("abandons the change {} with all its edits"),
      "op|operation abandon": "the operations {}, which are the way back to earlier states",
      "util gc --expire=now": "every change that no operation holds",
      restore: notes("discards changes in the working copy"),
    },
    examples: { match: ["jj abandon", "jj -R . op abandon ..@-"], pass: ["jj log", "jj util gc", "jj new -m abandon"] },
  }),
];
