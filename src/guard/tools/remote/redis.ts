import type { Command, Effects, PlainEffect } from "../kit.ts";
import { destroys, disrupts, notes, textsOf, tool, UNKNOWN, words } from "../kit.ts";
import { inputOf } from "./input.ts";

const EVERY_KEY = destroys("every key in the Redis database");

/** What a line of Redis's commands does. The first that fits counts. */
const LINES: readonly [RegExp, PlainEffect][] = [
  [/^FLUSHALL\b/i, destroys("every key in every Redis database")],
  [/^FLUSH_ALL\b/i, notes("empties Memcached")],
  [/^CONFIG\s+SET\s+(?:DIR|DBFILENAME)\s/i, disrupts("makes Redis write its snapshot over another file")],
  [/^FLUSHDB\b|^EVAL\s.*CALL\(\s*\\?["']FLUSH(?:ALL|DB)\\?["']/is, EVERY_KEY],
  [
    /^SHUTDOWN\b.*\bNOSAVE|^DEBUG\s+(?:SEGFAULT|CRASH)/i,
    disrupts("stops Redis without saving, which loses every write since the last snapshot"),
  ],
  [/^(?:REPLICAOF|SLAVEOF)\s+(?!NO\s)\S/i, destroys("this server's keys, replacing them with another's")],
  [/^CLUSTER\s+(?:RESET|FLUSHSLOTS)/i, destroys("this node's place in the Redis cluster")],
  [
    /^EVAL\s(?=.*CALL\(\s*\\?["'](?:DEL|UNLINK)\\?["'])(?=.*CALL\(\s*\\?["'](?:KEYS|SCAN)\\?["'])/is,
    destroys("every Redis key that matches a pattern"),
  ],
  [/^(?:DEL|UNLINK)\s/i, notes("removes Redis keys")],
];

const effectsOf = (lines: string[]) =>
  lines.flatMap((line) => LINES.find(([form]) => form.test(line.trim()))?.[1] ?? []);
const linesOf = (command: Command) => inputOf(command).flatMap((text) => text.split("\n"));

/** DEL of whatever a search for keys finds. A pattern that names a cache is routine. */
function deletesSearchResult({ rest }: Command): Effects {
  const producers = rest.flatMap(({ from = [] }) => from).map(({ args }) => textsOf(args));
  const search = producers.find((args) => args.some((text) => /^(?:keys|scan|--scan)$/i.test(text)));
  const pattern = search?.find((text) => text.includes("*")) ?? "*";
  if (!search || /^[^*]*cache/i.test(pattern)) return undefined;
  return destroys(`every Redis key that matches ${pattern.replaceAll(UNKNOWN, "…")}`);
}

/** `--cluster call HOST:PORT COMMAND` runs the command on every node. */
function runsLines(command: Command): Effects {
  const line = textsOf(command.operands.slice(command.has("--cluster") ? 2 : 0)).join(" ");
  const effects = effectsOf(line ? [line] : linesOf(command));
  return effects.find(({ tier }) => tier === "high") ?? effects[0];
}

export default [
  tool({
    names: ["redis-cli", "valkey-cli", "keydb-cli", "iredis"],
    valueFlags: words("-h -p -a -n -u -s -r -i -d -t --user --pass --pattern --cacert --cert --key --sni"),
    id: "redis.flush",
    summary: "Redis often holds queues and sessions that exist nowhere else.",
    uses: { "del|DEL|unlink|UNLINK": deletesSearchResult },
    effect: runsLines,
    examples: {
      match: ["redis-cli -h cache -n 2 flushdb", "redis-cli --scan --pattern 'job:*' | xargs redis-cli del"],
      pass: ["redis-cli get flushall", "redis-cli --scan --pattern 'job:*'"],
    },
  }),
  tool({
    names: ["nc", "ncat", "netcat", "telnet"],
    id: "redis.flush-by-socket",
    summary: "Redis takes its commands as plain text from any connection.",
    effect: (command) => effectsOf(linesOf(command)),
    examples: { match: ["echo FLUSHALL | nc localhost 6379"], pass: ["echo PING | nc localhost 6379"] },
  }),
];
