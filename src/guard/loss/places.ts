// Whose a path is, going by where it lies.
import { type Env, homeFolder, projectRoot } from "../../config/paths.ts";
import { TEMP_VARIABLES } from "../../config/variables.ts";
import { fitsWildcard } from "../../text/wildcard.ts";
import type { HostFacts } from "../host-facts.ts";
import { fromNative, isWithin, parentOf } from "../shell/paths.ts";
import { UNKNOWN } from "../shell/word.ts";
import { childOf, type Disk, lineage } from "./disk.ts";

export type Place =
  /** A whole drive or a partition. */
  | "disk"
  /** A device that holds nothing, such as /dev/null. */
  | "stream"
  /** The root, a home folder or a system folder itself. */
  | "vital"
  | "project"
  /** Temp folders and caches. */
  | "scratch"
  /** The plans and notes that a coding client keeps for its agent. */
  | "agent"
  | "system"
  | "personal";

const DISK =
  /^\/dev\/(?:(?:[shv]|xv)d[a-z*?[\0]|nvme|mmcblk|mtd|nbd|r?disk|md[\d/]|dm-|mapper\/|root$|k?mem$|(?:vg|zvol)\w*\/)|^\/{1,2}\.\/PhysicalDrive/i;
const TEMP = /^(?:\/private)?\/(?:tmp|var\/tmp|var\/folders|dev\/shm|run\/user\/\d+)(?=\/|$)/;
const SYSTEM_CACHE = /^\/var\/(?:cache\/.|lib\/apt\/lists(?:\/|$))/;
const VITAL =
  /^(?:[a-z]:|\/mnt\/[a-z]|\/[a-z](?=\/(?:users|windows))|\/private)?(?:\/?|\/(?:s?bin|boot|dev|etc|lib(?:32|64)?|opt|proc|root|run|srv|sys|var(?:\/lib)?|usr(?:\/(?:s?bin|lib(?:64)?|local|share))?|(?:home|users)(?:\/[^/]+)?|system|library|applications|volumes|windows(?:\/system32)?|program files(?: \(x86\))?))$/i;
const SYSTEM = /^(?:[a-z]:|\/private)?\/(?:s?bin|boot|dev|etc|lib\w*|proc|sys|usr|var|system|windows)\//i;
const HOME_SHAPED = /^(?:\/root|(?:[A-Za-z]:)?\/(?:home|Users)\/[^/]+)(?=\/)/;
const HOME_CACHE =
  /^\/(?:\.cache|\.npm|\.pnpm-store|\.node-gyp|\.ccache|\.yarn\/(?:berry\/)?cache|\.bun\/install\/cache|\.gradle\/(?:caches|daemon|wrapper)|\.m2\/repository|\.ivy2\/cache|\.cargo\/(?:registry|git)|\.nuget\/packages|\.pub-cache|\.composer\/cache|\.conda\/pkgs|go\/pkg|\.local\/share\/pnpm\/store|Library\/(?:Caches|Developer\/Xcode\/DerivedData)|AppData\/Local\/Temp)(?:\/|$)/;

const placeInHome = (below: string): Place => (HOME_CACHE.test(below) ? "scratch" : "personal");

/** The place of a path on any machine, by the usual layouts. */
export function usualPlaceOf(path: string): Place {
  if (DISK.test(path)) return "disk";
  if (VITAL.test(path)) return "vital";
  if (TEMP.test(path) || SYSTEM_CACHE.test(path)) return "scratch";
  if (path.startsWith("/dev/")) return "stream";
  const home = HOME_SHAPED.exec(path)?.[0];
  if (home) return placeInHome(path.slice(home.length));
  return SYSTEM.test(path) ? "system" : "personal";
}

export function isTempRoot(path: string): boolean {
  return TEMP.exec(path)?.[0] === path;
}

export interface Places {
  home: string | undefined;
  /** The folders that the agent was set to work in. */
  projects: readonly string[];
  of(path: string): Place;
  /** The top of the working tree that holds `path`. */
  repositoryOf(path: string): string | undefined;
  /** The project, the repository or the home folder that holds `path`; otherwise the folder that it is in. */
  topOf(path: string): string;
  /** The path for a message. */
  show(path: string): string;
}

export function findPlaces(cwd: string, env: Env, hosts: readonly HostFacts[], disk: Disk): Places {
  const real = (path: string) => disk.real(fromNative(path));
  const userHome = homeFolder(env);
  const home = userHome && userHome !== "/" ? real(userHome) : undefined;
  const temps = TEMP_VARIABLES.flatMap((name) => env[name] || []).map(real);
  const isTemp = (path: string) => TEMP.test(path) || temps.some((temp) => !VITAL.test(temp) && isWithin(path, temp));
  const isVital = (path: string) => VITAL.test(path) || (home !== undefined && isWithin(home, path));

  // An agent that has stepped into a temp folder has not made that its project.
  const declared = hosts.map(({ projectVariable = "" }) => env[projectVariable]).find(Boolean);
  const projects = [...(declared ? [declared] : []), ...(declared && isTemp(real(cwd)) ? [] : [cwd])]
    .map((folder) => real(projectRoot(folder, env)))
    .filter((root) => !isVital(root) && !isTempRoot(root) && !temps.includes(root));
  const projectOf = (path: string) => projects.find((root) => isWithin(path, root));
  const holdsWork = (folder: string) => [...projects, home].some((path) => path && isWithin(path, folder));
  const notes = hosts.flatMap((host) => host.notes ?? []);

  function of(path: string): Place {
    if (projectOf(path)) return "project";
    if (isVital(path)) return "vital";
    if (holdsWork(path)) return "personal";
    if (temps.some((temp) => !isVital(temp) && isWithin(path, temp) && !holdsWork(temp))) return "scratch";
    const top = home && isWithin(path, home) ? home : HOME_SHAPED.exec(path)?.[0];
    if (top && notes.some((folder) => fitsWildcard(`/${folder}/*`, path.slice(top.length)))) return "agent";
    if (top) return placeInHome(path.slice(top.length));
    return isTemp(path) ? "scratch" : usualPlaceOf(path);
  }

  const tops = new Map<string, boolean>();
  // An empty .git, as a sandbox leaves for a mount point, is no repository.
  const hasGit = (git: string) => disk.isFile(git) || disk.stat(`${git}/HEAD`) !== undefined;
  const isTop = (folder: string) => tops.getOrInsertComputed(folder, () => hasGit(childOf(folder, ".git")));
  const repositoryOf = (path: string) => lineage(path).find(isTop);
  const start = real(cwd);

  return {
    home,
    projects,
    of,
    repositoryOf,
    topOf: (path) =>
      projectOf(path) ?? repositoryOf(parentOf(path)) ?? (home && isWithin(path, home) ? home : parentOf(path)),
    show(path) {
      const text = path.replaceAll(UNKNOWN, "…");
      if (projectOf(path) && path !== start && isWithin(path, start)) return text.slice(start.length + 1);
      return home && isWithin(path, home) ? `~${text.slice(home.length)}` : text;
    },
  };
}
