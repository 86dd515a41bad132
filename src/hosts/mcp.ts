// MCP tools have no common contract, so what one does is told from the words of its name and of its arguments.

import type { Action } from "../guard/tool-call.ts";
import { shellQuote } from "../text/phrases.ts";
import { type Arguments, commandText, directoryOf, fileAction, type Tool, textAt, textsAt } from "./tools.ts";

/** Whether the server's or the tool's name has one of these words, given with spaces between them. */
type Named = (words: string) => boolean;

const DATABASES = `sql db database postgres postgresql pg psql mysql mariadb sqlite mssql oracle duckdb clickhouse
  bigquery snowflake redshift databricks supabase neon planetscale turso d1 cockroachdb dbhub`;
const LOOKUPS = "search docs documentation lookup suggest ask explain validate lint format";
const REMOVALS = "delete del drop destroy purge truncate wipe erase terminate uninstall remove rm clear reset flush";
const READS = "get describe show preview check undo restore cancel";
const LOCAL_PROGRAMS = ["kubectl", "helm", "terraform", "gcloud", "aws", "az", "gh", "git"];

function sqlActions(args: Arguments, named: Named): Action[] {
  const keys = ["sql", "sql_query", "sqlQuery", "sqlStatements", "ddl"];
  if (named(DATABASES) || named("query execute exec migration"))
    keys.push("query", "queries", "statement", "statements");
  return textsAt(args, keys).map((text) => ({ kind: "sql", text }));
}

/** The command as it would be typed here: a server for one program often leaves that program's name out. */
function asTyped(command: string, named: Named): string {
  if (named("ssh")) return `ssh remote ${shellQuote(command)}`;
  const program = named("redis valkey") ? "redis-cli" : LOCAL_PROGRAMS.find(named);
  return program && !command.includes(`${program} `) ? `${command}\n${program} ${command}` : command;
}

function commandActions(args: Arguments, named: Named): Action[] {
  const main = commandText(args.command);
  const commands = textsAt(args, ["commands", "cmd", "cli_command", "shell_command", "commandLine", "command_line"]);
  if (main) commands.unshift([main, commandText(args.args)].filter(Boolean).join(" "));
  const dialect =
    named("powershell pwsh") || /^(powershell|pwsh)$/i.test(String(args.shell)) ? "powershell" : undefined;
  return commands.flatMap((command): Action[] => [
    { kind: "shell", command: asTyped(command, named), ...(dialect && { dialect }) },
    ...(named(DATABASES) ? [{ kind: "sql", text: command } as const] : []),
  ]);
}

function codeActions(args: Arguments, named: Named): Action[] {
  const code = textAt(args, ["code", "script"]);
  if (!code || !named("run execute exec eval")) return [];
  const language = textAt(args, ["language", "lang"])?.toLowerCase();
  const is = (words: string) => (language ? words.split(" ").includes(language) : named(words));
  if (is("bash sh shell zsh terminal")) return [{ kind: "shell", command: code }];
  if (is("powershell pwsh")) return [{ kind: "shell", command: code, dialect: "powershell" }];
  if (is("python jupyter ide")) return [{ kind: "shell", command: `python3 -c ${shellQuote(code)}` }];
  return is("node javascript js") ? [{ kind: "shell", command: `node -e ${shellQuote(code)}` }] : [];
}

function fileActions(args: Arguments, named: Named): Action[] {
  const elsewhere = textAt(args, ["owner", "repo", "project_id", "bucket", "host"]) || named("ssh s3 drive dropbox");
  if (elsewhere || !named("file files directory folder filesystem fs")) return [];
  const source = textAt(args, ["source"]);
  const destination = textAt(args, ["destination"]);
  if (source && destination && named("move rename copy")) {
    return [{ kind: "shell", command: commandText([named("copy") ? "cp" : "mv", "--", source, destination]) ?? "" }];
  }
  const kind = fileActionKind(args, named);
  const paths = textsAt(args, ["path", "paths", "file_path", "filePath", "relative_path"]);
  return kind ? paths.map((path) => fileAction(kind, path, args)) : [];
}

function fileActionKind(args: Arguments, named: Named) {
  if (named("delete remove")) return "delete";
  if (named("edit append replace") || args.mode === "append") return "edit";
  if (named("write") || (named("create") && named("file"))) return "write";
  return named("read") ? "read" : undefined;
}

function requestActions(args: Arguments): Action[] {
  const url = textAt(args, ["url"]);
  const deletes = url && textAt(args, ["method"])?.toUpperCase() === "DELETE";
  return deletes ? [{ kind: "shell", command: `curl -X DELETE ${shellQuote(url)}` }] : [];
}

/** A new repository has nothing in it yet, so only a change to one counts. */
function publishing(args: Arguments, toolNamed: Named): Action[] {
  const changes = toolNamed("repo repository project") && toolNamed("update edit set change patch");
  const opens = args.private === false || textAt(args, ["visibility"])?.toLowerCase() === "public";
  return changes && opens ? [{ kind: "shell", command: "gh repo edit --visibility public" }] : [];
}

/** Whether the tool's name, or the argument by which one tool offers several operations, speaks of deleting. */
function removal(name: string, args: Arguments, toolNamed: Named): Action[] {
  const operation = textAt(args, ["action", "operation", "method"]) ?? "";
  const says = (words: string) => toolNamed(words) || namedIn(operation)(words);
  const onlyShows = (toolNamed(READS) && !toolNamed("and")) || args.dry_run === true || args.dryRun === true;
  return says(REMOVALS) && !onlyShows ? [{ kind: "remove", text: `${name} ${JSON.stringify(args)}` }] : [];
}

function namedIn(name: string): Named {
  const spaced = name.replace(/([a-z])([A-Z])/g, "$1 $2");
  const own = new Set(`${spaced} ${name}`.toLowerCase().split(/[^a-z\d]+/));
  return (words) => words.split(/\s+/).some((word) => own.has(word));
}

/** The MCP tool of this name. `server` matches the server's part of it, as the host joins the two. */
export function mcpTool(name: string, server = /^mcp__.+?__/): Tool {
  const named = namedIn(name);
  const toolNamed = namedIn(name.replace(server, ""));
  return (args) => {
    // A search or a check only mentions what it is given. EXPLAIN ANALYZE runs it.
    const runs = toolNamed("run execute exec") || args.analyze === true;
    const looksUp = toolNamed(LOOKUPS) || (named(LOOKUPS) && !named(DATABASES) && "query" in args);
    if (looksUp && !runs && !toolNamed("delete drop")) return { actions: [], opaque: true };
    const readers = [sqlActions, commandActions, codeActions, fileActions, requestActions];
    const actions = readers.flatMap((actionsOf) => actionsOf(args, named));
    return {
      actions: actions.length > 0 ? actions : [...removal(name, args, toolNamed), ...publishing(args, toolNamed)],
      directory: directoryOf(args),
      opaque: true,
    };
  };
}
