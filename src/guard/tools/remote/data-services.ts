import { type Command, destroys, disrupts, notes, textsOf, tool } from "../kit.ts";
import { inputOf } from "./input.ts";
import { sqlIn } from "./sql/session.ts";

const EMPTIES_GRAPH = /\bMATCH\s*\(\w+(?::\w+)?\)\s*(?:DETACH\s+)?DELETE\b|(?:^|;)[ \t]*DROP\s+DATABASE\b/im;

const saying = (statement: RegExp, loss: string) => (command: Command) =>
  statement.test([...textsOf(command.operands), ...inputOf(command)].join("\n")) ? destroys(loss) : undefined;

export default [
  tool({
    names: ["etcdctl", "consul", "influx"],
    valueFlags: ["-execute"],
    longSingleDash: true,
    id: "keystore.delete",
    summary: "etcd, Consul and InfluxDB keep no copy of what is deleted.",
    uses: {
      "-execute=*": sqlIn({ sql: "-execute" }),
      "del|rm -prefix|-from-key|-recursive": "every key under {}",
      "kv delete -recurse": "every key under {}",
      "del|rm": notes("removes the key {}"),
      "kv delete": notes("removes the key {}"),
      "consul: snapshot restore": "Consul's present state",
      "member remove": disrupts("takes a member out of the etcd cluster"),
      "bucket|org delete": "the time series in {}",
      delete: "the time series in {}",
    },
    examples: {
      match: ["etcdctl del --prefix /registry", "consul kv delete -recurse app/"],
      pass: ["etcdctl get del"],
    },
  }),
  tool({
    names: ["cypher-shell"],
    id: "neo4j.delete",
    summary: "Deleting every node that matches no condition empties the graph.",
    effect: saying(EMPTIES_GRAPH, "the nodes of the graph"),
    examples: {
      match: ["cypher-shell -u neo4j 'MATCH (n) DETACH DELETE n'"],
      pass: ["cypher-shell 'MATCH (n:Cart {id: 7}) DETACH DELETE n'"],
    },
  }),
  tool({
    names: ["nsupdate"],
    id: "dns.delete",
    summary: "A deleted DNS record takes a name off the network.",
    effect: saying(/^[ \t]*(?:update )?del(?:ete)? /m, "DNS records"),
    examples: { match: ["echo 'update delete www.example.com A' | nsupdate"], pass: ["echo show | nsupdate"] },
  }),
  tool({
    names: ["hdfs", "hadoop", "ceph", "rbd", "splunk", "dvc"],
    longSingleDash: true,
    id: "dataset.delete",
    summary: "HDFS, Ceph, Splunk and DVC hold data that is too large to have a copy in git.",
    unless: "-dry",
    uses: {
      "dfs|fs": ({ has }) =>
        has("-rmr") || (has("-rm") && has("-r", "-R", "-skipTrash")) ? destroys("files in HDFS") : undefined,
      "namenode -format": "the whole HDFS file system",
      "osd pool delete|rm": "the pool {}",
      "clean eventdata|all": "the indexed events {}",
      "remove index": "the index {}",
      "gc -c|-cloud": "the data versions that only the remote has",
      "dvc: gc !-not-in-remote": "the data versions that were never pushed",
      "dvc: destroy": "DVC's cache, with the data versions that were never pushed",
      "rbd: rm": "the disk image {}",
      rm: notes("removes the entry {}"),
    },
    instead: { "gc !-c|-cloud": "dvc gc --workspace --not-in-remote" },
    examples: {
      match: ["hdfs dfs -rm -r /data", "dvc gc -w -c"],
      pass: ["hdfs dfs -ls -R /data", "dvc gc -w -c --dry"],
    },
  }),
];
