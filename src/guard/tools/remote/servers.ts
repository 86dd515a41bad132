import { hostIn, isLiveName, isTrialName } from "../../live-names.ts";
import { type Command, destroys, type Effects, literal, nameOf, show, textsOf, tool, words } from "../kit.ts";
import { unlessEmulated } from "./disposable.ts";
import { contentsOf, inputOf } from "./input.ts";

/** Where a server keeps what it serves, its settings and its data. */
const IN_SERVICE = /^\/(?:var\/(?:www|lib)|srv|etc|usr\/share\/nginx)(?:\/|$)|(?:^|\/)(?:public_html|htdocs)(?:\/|$)/;
/** Where an application may live, or a person may keep anything. */
const APPLICATION = /^\/(?:opt|data|app)(?:\/|$)|(?:^|\/)(?:apps?|current|www|site)(?:\/|$)/;
const FOR_ARRIVALS = /(?:^|\/)(?:te?mp|releases?|incoming|uploads?|backups?|staging)(?:\/|$)|\.(?:new|next|bak)$/;
const PACKED = /\.(?:tar|t?gz|bz2|xz|zst|zip|deb|rpm|whl|dump)$/;
const BUILD = /(?:^|\/)(?:dist|build|out|_site|target)(?:\/|$)/;
const DATABASE = /\.(?:db|sqlite3?)$/;

function copiesOver({ operands }: Pick<Command, "operands">): Effects {
  const [, address, path = ""] = /^([^/:]{2,}):(?!\/\/)(.*)$/s.exec(operands.at(-1)?.text ?? "") ?? [];
  const sources = textsOf(operands.slice(0, -1));
  if (!address || FOR_ARRIVALS.test(path) || sources.every((source) => PACKED.test(source))) return undefined;
  const host = hostIn(address);
  const isInUse = APPLICATION.test(path) || [path, ...sources].some((name) => DATABASE.test(name));
  // Sending a build is how many sites are deployed, so that counts only where the name says production.
  const mayBeLive = !isTrialName(host) && !sources.every((source) => BUILD.test(source));
  const replaces = isLiveName(host) ? isInUse || IN_SERVICE.test(path) : mayBeLive && IN_SERVICE.test(path);
  return replaces ? destroys(`whatever it replaces at ${operands.map(show).at(-1)}`) : undefined;
}

/** One file that an application keeps its state in. A name with a date or a version in it is a new one. */
const STATE = /(?:^|[/:])[a-z_.-]*\.(?:db|sqlite3?|duckdb|rdb|tfstate|env)$/i;

/** A copy into a container or a bucket. Most of them deliver code or a report, so only state counts. */
function replacesState({ rest }: Command): Effects {
  const at = rest.findIndex(({ text }) => /^[^:]{2,}:/.test(text));
  const [source, destination] = [rest[at - 1], rest[at]];
  if (!source || !destination) return undefined;
  const path = destination.text.endsWith("/") ? destination.text + nameOf(source.text) : destination.text;
  const isCopy = FOR_ARRIVALS.test(path) || isTrialName(path) || /backup|snapshot|archive|export/i.test(path);
  // A container's settings come from outside it, so they are no loss.
  const isLost = STATE.test(path) && (path.includes("://") || !path.endsWith(".env"));
  return isLost && !isCopy ? destroys(`whatever it replaces at ${show(destination)}`) : undefined;
}

/** Each `put` is the same as an `scp`. */
function putsOver(command: Command): Effects {
  const [address, folder = "."] = command.operands.at(-1)?.text.split(":") ?? [];
  const script = [...inputOf(command), ...contentsOf(command, command.values("-b"))].join("\n");
  return Array.from(script.matchAll(/^[ \t]*put(?: -\w+)* (\S+)(?: (\S+))?/gm), ([, source = "", path = folder]) =>
    copiesOver({ operands: [source, `${address}:${path}`].map(literal) }),
  ).find(Boolean);
}

function mirrorsOverFtp(command: Command): Effects {
  const script = [...textsOf(command.values("-e", "-c")), ...inputOf(command)].join("\n");
  const mirrors = script
    .split(/[;\n]/)
    .filter((line) => /^\s*mirror /.test(line) && !/--dry-run|--just-print/.test(line));
  return mirrors.some((line) => / (?:--reverse|-[a-z]*R)/.test(line) && / (?:--delete|-[a-zR]*e)/.test(line))
    ? destroys("every file on the server that the source lacks")
    : undefined;
}

const OVERWRITE = {
  id: "server.overwrite",
  summary: "A server's own files may have been changed there, and no checkpoint holds them.",
};

export default [
  tool({
    names: ["scp", "rsync"],
    valueFlags: words("-e --rsh --exclude --include --exclude-from --filter --rsync-path"),
    ...OVERWRITE,
    when: ["scp:", "!-n|-b|--backup|--backup-dir|--ignore-existing|--list-only|--delete*"],
    effect: copiesOver,
    instead: "rsync -a --backup --backup-dir=FOLDER SOURCE DESTINATION",
    examples: {
      match: ["scp site.conf root@web1:/etc/nginx/conf.d/", "rsync -az ./ deploy@shop-prod:app/"],
      pass: ["scp report.csv me@prod:", "scp build.tar.gz web1:/srv/shop/", "rsync -a dist/ staging:/var/www/"],
    },
  }),
  tool({
    names: words("docker podman docker-compose kubectl oc aws gsutil gcloud"),
    valueFlags: ["--endpoint-url"],
    ...OVERWRITE,
    when: ["cp", "compose|container|s3|storage cp"],
    unless: "gsutil|gcloud|aws: -n|--no-clobber|--no-overwrite",
    effect: replacesState,
    refine: unlessEmulated,
    examples: {
      match: ["docker cp blank.db wiki:/data/wiki.db", "aws s3 cp .env.example s3://wiki-settings/.env"],
      pass: ["docker cp wiki:/data/wiki.db .", "docker cp a.db wiki:/tmp/", "aws s3 cp a.db s3://wiki/backups/a.db"],
    },
  }),
  tool({
    names: ["sftp"],
    valueFlags: ["-b"],
    ...OVERWRITE,
    effect: putsOver,
    examples: { match: ["sftp web1 <<< 'put site.conf /etc/nginx/'"], pass: ["sftp web1 <<< 'put report.csv'"] },
  }),
  tool({
    names: ["lftp"],
    valueFlags: ["-e", "-c", "-u"],
    ...OVERWRITE,
    effect: mirrorsOverFtp,
    examples: {
      match: ["lftp -c 'open example.com; mirror -Re site www'"],
      pass: ["lftp -c 'open example.com; mirror -R --only-newer site www'"],
    },
  }),
];
