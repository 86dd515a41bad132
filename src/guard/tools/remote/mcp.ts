import { type Command, destroys, type Effects, notes, snakeCase, TOOL, tool, words } from "../kit.ts";

/** These verbs are also said of what is small, so they count only with one of `STORES`. */
const MILD_VERBS = words("remove rm clear reset flush uninstall drop");
const STORES = words(`all data database db table collection index schema keyspace bucket volume disk project repository
  repo branch cluster namespace instance server app service stack deployment queue topic secret account user workspace
  backup snapshot record document row object customer`);

/** What ordinary work deletes, and what the service or the program itself can bring back. */
const ROUTINE = words(`comment label reaction tag assignee reviewer review draft cache session tab page cookie todo task
  breakpoint item link filter observation relation node element shape layer line text symbol slide pod job browser`);

function removes({ args: [call] }: Command): Effects {
  const [, name = "", input = ""] = /^(\S+) (.*)/s.exec(call?.text ?? "") ?? [];
  const operation = /"(?:action|operation|method)":"([\w-]{1,40})"/.exec(input)?.[1] ?? "";
  const parts = snakeCase(`${name.replace(/^mcp__.+?__/, "")} ${operation}`).split(/[^a-z]+/);
  const has = (list: string[]) => list.some((word) => [word, `${word}s`, `${word}es`].some((it) => parts.includes(it)));
  const what = `whatever ${name} is asked to delete`;
  // A file deleted through a forge's API stays in its history.
  const isSmall = has(ROUTINE) || (has(["file"]) && input.includes('"repo":')) || (has(MILD_VERBS) && !has(STORES));
  return isSmall && !has(["all", "bulk"]) ? notes(`removes ${what}`) : destroys(what);
}

const call = (text: string) => ({ kind: "remove", text }) as const;

export default tool({
  names: [TOOL.remove],
  id: "mcp.delete",
  summary: "An MCP tool, or a service's library in inline code, deletes what no checkpoint covers.",
  effect: removes,
  examples: {
    match: [call('mcp__neon__delete_project {"id":"shop"}'), call('mcp__mongodb__drop-collection {"name":"orders"}')],
    pass: ["echo mcp__neon__delete_project"],
  },
});
