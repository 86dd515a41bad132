import type { Command, Effect, Effects, Word } from "../kit.ts";
import { destroys, disrupts, lineOf, notes, reveals, show, snakeCase, tail, UNKNOWN } from "../kit.ts";
import { authorityOf, isLoopback } from "./disposable.ts";
import { contentsOf, inputOf, textsBehind } from "./input.ts";
import { sqlEffects } from "./sql/script.ts";

interface ApiRequest {
  /** In upper case. */
  method: string;
  url: Word;
  body: string;
  /** It goes to a container engine's socket, so its host is a placeholder and no development server. */
  toEngine?: boolean;
  /** It is sent from a container, where a bare host name is another service of the same project. */
  fromContainer?: boolean;
}

/** Things that an API deletes in ordinary work, and that are small or made again in a moment. */
const SMALL_RESOURCE =
  /\/(?:comments|notes|reactions|award_emoji|labels|assignees|requested_reviewers|reviews|sub_issue|subscription|starred|following|lock|caches?|artifacts|actions\/runs|_doc|sessions?|logout|_?scroll|_pit)(?:\/[^/]*)?\/?$/;

/** The ports of Elasticsearch, Solr, Meilisearch, Typesense, Qdrant, CouchDB, ClickHouse, RabbitMQ and Docker. */
const DATABASE_PORT = /:(?:9200|8983|7700|8108|6333|5984|8123|15672|2375)$/;
/** Names that are reserved for trying things, and the service that only echoes a request. */
const TRIAL_HOST = /(?:\.test|^httpbin\.org)(?::\d+)?$/;

const DESTRUCTIVE_WORD = /(?:^|_)(?:delete|destroy|purge|wipe|truncate|drop|terminate)(?:_|$)/;
const SMALL_MUTATION = /comment|reaction|label|review|draft|cache|session|_item|relation/;

/** No request needs more, and each is weighed against the whole body. */
const MOST_URLS = 16;

/** The effects of sending one method and body to each URL. `@file` in a part of the body stands for that file. */
export function sends(command: Command, given: string | undefined, urls: Word[], parts: Word[]): Effect[] {
  const texts = parts.flatMap((part) => {
    const at = /^(?:\w+=)?@/.exec(part.text)?.[0].length;
    if (at === undefined) return textsBehind(part);
    return part.text.endsWith("@-") ? inputOf(command) : contentsOf(command, [tail(part, at)]);
  });
  const request = {
    method: given?.toUpperCase() ?? (parts.length > 0 ? "POST" : "GET"),
    body: texts.join("\n"),
    toEngine: /(?:docker|podman)\.sock$/.test(command.value("--unix-socket")?.text ?? ""),
    fromContainer: command.remote?.kind === "container" && !command.via.includes("kubectl"),
  };
  return urls.slice(0, MOST_URLS).flatMap((url) => requestEffects({ ...request, url }) ?? []);
}

/** Whether the URL names each record of a collection in turn: its end comes from a listing that nothing narrows. */
function namesEveryRecord({ text, from = [] }: Word): boolean {
  const collection = text.split(UNKNOWN, 1)[0]?.replace(/\/$/, "");
  const stages = from.map((stage) => ` ${lineOf(stage)} `);
  const lists = (stage: string) =>
    stage.replace(/\/?(?:\?(?:&?\w*(?:limit|page|size)=\d+)+)? /gi, " ").includes(` ${collection} `);
  const narrows =
    /^ (?:head|tail) |^ grep (?!-\w*o)|select\(|\[-?\d+\]|\b(?:first|last|if|POST)\b| (?:-d|--data\S*|--json|-F) (?![,:"'])/;
  return stages.some(lists) && !stages.some((stage) => narrows.test(stage));
}

/**
 * What an HTTP request takes away. A development server on this machine is the agent's to try things on,
 * though not to empty.
 */
export function requestEffects(request: ApiRequest): Effects {
  const { method, body } = request;
  const url = request.url.text;
  const authority = authorityOf(url);
  const isNeighbour = request.fromContainer && /^[\w-]+(?::\d+)?$/.test(authority);
  const isTrial = isLoopback(url) || isNeighbour || TRIAL_HOST.test(authority);
  const deletesAll = method === "DELETE" && namesEveryRecord(request.url);
  if (isTrial && !deletesAll && !request.toEngine && !DATABASE_PORT.test(authority)) return undefined;
  const [path = ""] = url.split(/[?#]/, 1);
  // Credentials travel in the user part and the query, and a reason is shown and logged.
  const shown = show(request.url)
    .replace(/\?.*/s, "")
    .replace(/^([^/]*\/\/)?[^/]*@/, "$1");

  if (method === "DELETE") {
    const branch = /\/(?:git\/refs\/heads|repository\/branches)\/(.+)/.exec(path)?.[1];
    const isSmall = branch ? !isSharedBranch(branch) : SMALL_RESOURCE.test(path);
    if (isSmall) return notes(`removes ${shown}`);
    return destroys(`${deletesAll ? "every record that" : "whatever"} ${shown} names, with a DELETE request`);
  }
  const isRepository = /\/(?:repos\/[^/]+|api\/v4\/projects)\/[^/]+\/?$/.test(path);
  if (isRepository && /"private"\s*:\s*false|visibility\W{1,5}public/.test(body))
    return reveals(`makes ${shown} public`);
  const mutation = destructiveMutation(body);
  if (mutation) return disrupts(`sends the GraphQL mutation ${mutation} to ${shown}`);
  if (/:(?:8123|8443)$/.test(authority) && !/^\s*[{[]/.test(body)) return sqlEffects(`${queryOf(url)};${body}`);
  if (method === "GET" || method === "HEAD") return undefined;
  if (/\/(?:query|sql|_sql|statements|raw)$/.test(path)) return sqlEffects(sqlField(body));
  if (method === "PUT" && /firebase.*\.json$/.test(path.slice(-300)) && /^(?:null|\{\})$/.test(body)) {
    return destroys(`everything under ${shown}`);
  }
  if (/<delete>\s*<query>|"delete"\s*:\s*\{\s*"query"/.test(body))
    return destroys(`the documents that ${shown} is asked to delete`);
  const lastStep = snakeCase(path.replace(/\/$/, "").split(/[/:.]/).at(-1) ?? "");
  const deletes =
    /^_?(?:(?:bulk|batch|do)_)?(?:delete|destroy|purge|wipe|truncate|drop)(?:_(?:all|batch|by_query|series))?$/;
  return deletes.test(lastStep) ? destroys(`whatever ${shown} is asked to delete`) : undefined;
}

function isSharedBranch(name: string): boolean {
  return name.includes(UNKNOWN) || /^(?:main|master|trunk|develop|prod(?:uction)?|release\b.*)$/.test(name);
}

/** The name of a mutation's field that deletes something of weight. Its string arguments are only data. */
function destructiveMutation(body: string): string | undefined {
  const start = body.search(/(?:^|"query"\s*:\s*"|query=)(?:[ \t\r]|\\n)*\n?[ \t]*mutation\b/m);
  if (start < 0) return undefined;
  const document = body.slice(body.indexOf("mutation", start));
  const fields = document.slice(document.indexOf("{")).matchAll(/(?:[{}:]|\\n)\s*(\w+)\s*\((?=\s*(?:\\n\s*)?\w+\s*:)/g);
  return [...fields]
    .map(([, name = ""]) => name)
    .find((name) => DESTRUCTIVE_WORD.test(snakeCase(name)) && !SMALL_MUTATION.test(snakeCase(name)));
}

function queryOf(url: string): string {
  return new URLSearchParams(url.split("?")[1]).get("query") ?? "";
}

/** The SQL in a JSON body. The body may be partly unknown, so it cannot be parsed as a whole. */
function sqlField(body: string): string {
  const [, escaped = ""] = /"(?:query|sql|statement)"\s*:\s*"((?:\\.|[^"\\])*)/.exec(body) ?? [];
  return escaped.replace(/\\(.)/g, (_, char: string) => ("nrt".includes(char) ? "\n" : char));
}
