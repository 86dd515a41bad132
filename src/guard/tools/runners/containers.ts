// How Docker and its kin run a command in a container.
import { type Arguments, literal, type Mount, resolvePath, tool, UNKNOWN, type Wrapper } from "../kit.ts";

const SHARED = `-H|--host|--context|-c|--config|-l|--log-level|-u|--user|--env-file|--detach-keys|--index|-p|--name|-v|--volume|--entrypoint`;
const RUN_FLAGS =
  `${SHARED}|--mount|--volumes-from|--network|--net|--publish|--platform|-m|--memory|--cpus|--label|-h|--hostname|` +
  "--add-host|--pull|--cap-add|--cap-drop|--security-opt|--restart|--device|--gpus|--tmpfs|--link|--shm-size|--ulimit";
const INSIDE = { skip: 1, remote: "container", cwd: "-w|--workdir", env: "-e|--env", valueFlags: RUN_FLAGS } as const;
const COMPOSE: Wrapper = { ...INSIDE, valueFlags: `${SHARED}|-f|--file|--project-name|--profile|--project-directory` };
const MAX_MOUNTS = 64;
/** Images whose entry point is the tool that they are named for. */
const TOOL_IMAGE = /\/(terraform|aws|kubectl|helm|rclone|restic|flyway|liquibase)(?:-cli)?(?:[:@]|$)/;

/** What can be written through `-v SOURCE:PATH`, `--mount` and `--volumes-from`. A source that is no path is a volume. */
function mountsOf({ values, has }: Arguments, cwd: string): Mount[] {
  const short = values("-v", "--volume").map(({ text }) => text.split(/(?<!^[a-z]):/i));
  const long = values("--mount").map(({ text }) => {
    const field = (names: string) => new RegExp(`(?:^|,)(?:${names})=([^,]*)`).exec(text)?.[1] ?? "";
    return [field("source|src"), field("target|destination|dst"), text];
  });
  const mounts = [...short, ...long].flatMap(([source = "", path, options = ""]): Mount | [] => {
    if (path === undefined) return source.includes(UNKNOWN) ? { path: "/" } : [];
    if (!source || /(?:^|,)(?:ro|readonly)(?:=true)?(?:,|$)/.test(options)) return [];
    const isPath = /^(?:[./]|\w:)/.test(source);
    return { path: resolvePath("/", path), source: isPath ? resolvePath(cwd, source) : undefined };
  });
  if (mounts.length > MAX_MOUNTS) return [{ path: "/" }];
  return has("--volumes-from") ? [...mounts, { path: "/" }] : mounts;
}

const inNewContainer: Wrapper["adjust"] = ({ argv, remote }, own, { cwd, remote: outer }) => {
  const entry = own.value("--entrypoint")?.text ?? TOOL_IMAGE.exec(remote?.name ?? "")?.[1];
  // What is mounted from another machine's disk cannot be looked at.
  const isElsewhere = outer || own.has("-H", "--host", "--context");
  const mounts = mountsOf(own, cwd).map((mount) => (isElsewhere ? { path: mount.path } : mount));
  const container = remote && { ...remote, mounts, throwaway: mounts.length === 0 };
  return { argv: entry ? [literal(entry), ...argv] : argv, remote: container };
};

export default [
  tool({
    names: ["docker", "podman", "nerdctl"],
    runs: [
      { ...COMPOSE, when: "compose exec|run" },
      ...["exec", "container exec"].map((when) => ({ ...INSIDE, when })),
      ...["run", "container run"].map((when) => ({ ...INSIDE, when, adjust: inNewContainer })),
    ],
  }),
  tool({ names: ["docker-compose", "podman-compose"], runs: [{ ...COMPOSE, when: "exec|run" }] }),
];
