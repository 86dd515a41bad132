import { type Command, disrupts, type Effects, literal, notes, show, tool, words } from "../kit.ts";
import { sends } from "./api-request.ts";

const FIELDS = ["-f", "--raw-field", "-F", "--field"];
const CHANGES_VISIBILITY = disrupts(
  "changes who can see the repository, which exposes its code or erases its stars and watchers",
);

function callsApi(command: Command): Effects {
  const files = command.values("--input").map(({ text }) => literal(`@${text}`));
  const parts = [...command.values(...FIELDS), ...files];
  return sends(command, command.value("-X", "--method")?.text, command.rest.slice(0, 1), parts);
}

const PATCH = "-X|--method=PATCH|patch";

export default tool({
  names: ["gh", "glab", "tea"],
  valueFlags: words("-R --repo --visibility -e --env -o --org"),
  rules: [
    {
      id: "forge.delete-repository",
      summary: "A deleted repository takes its issues, reviews and releases with it, and no clone has those.",
      uses: {
        "gh: project delete": "the project board {}",
        "repo|repos|project delete|rm": "the repository {}",
        "repo sync --force": "the commits that only the synced branch has",
        "repo edit --visibility": CHANGES_VISIBILITY,
        "repo archive": notes("makes the repository read-only"),
      },
      instead: { "gh: repo delete": "gh repo archive REPOSITORY" },
      examples: {
        match: ["gh repo delete acme/shop --yes", "glab repo delete acme/shop", "gh repo sync --force"],
        pass: ["gh repo view acme/delete", "gh repo delete --help"],
      },
    },
    {
      id: "forge.delete",
      summary: "GitHub and GitLab cannot bring back a deleted release, issue, secret or key.",
      uses: {
        "release delete": "the release {}",
        "release delete-asset": "the release file {}",
        "issue delete|del": "the issue {}",
        "mr delete|del": "the merge request {}",
        "gist|snippet delete": "the gist {}",
        "secret delete|remove": "the secret {}",
        "variable delete|remove": "the variable {}",
        "ssh-key|gpg-key|deploy-key delete": "the key {}",
        "repo deploy-key delete": "the deploy key {}",
        "codespace|cs delete": "the unpushed work in the codespace {}",
        "project field-delete": "a field of the project, with its values",
        "run|ci|cache|label|schedule delete": ({ operands }) =>
          notes(`removes the ${operands.map(show).join(" ").replace(" delete", "")}`),
      },
      instead: { "gh: release delete": "gh release edit TAG --draft", "gh: issue delete": "gh issue close NUMBER" },
      examples: {
        match: ["gh -R acme/shop release delete v2 --cleanup-tag -y", "gh secret delete DEPLOY_KEY"],
        pass: ["gh pr merge 4 --squash --delete-branch", "gh issue create --title 'release delete'"],
      },
    },
    {
      id: "forge.close-and-delete",
      summary:
        "The branch of a closed pull request was never merged, and deleting it takes its commits here and on the remote.",
      valueFlags: ["-c", "--comment"],
      when: "pr close -d|--delete-branch",
      destroys: "the unmerged branch of the pull request {}",
      instead: "gh pr close NUMBER",
      examples: { match: ["gh pr close 41 -d"], pass: ["gh pr close 41 -c 'use -d next time'", "gh pr merge 41 -d"] },
    },
    {
      id: "forge.api-delete",
      summary: "The API deletes repositories, releases and branch protection without a question.",
      valueFlags: [...FIELDS, ...words("-X --method -H --header --input -q --jq -t --template --hostname -p --cache")],
      uses: {
        [`api *git/refs/* ${PATCH} ${FIELDS.join("|")}=force=true`]: "the commits that only the moved branch has",
        [`api ${PATCH}|PUT ${FIELDS.join("|")}=private=*|visibility=*`]: CHANGES_VISIBILITY,
        api: callsApi,
      },
      examples: {
        match: [
          "gh api -X DELETE repos/acme/shop",
          "gh api graphql -f query='mutation { deleteIssue(input: {issueId: 1}) { x } }'",
        ],
        pass: ["gh api repos/acme/shop/issues/3/comments -f body='Use -X DELETE'"],
      },
    },
  ],
});
