import { networkInterfaces } from "node:os";
import { INSTALL_CLIENTS } from "./clients.ts";

/**
 * Starts the running script again with an empty environment, no network but loopback, and process ids of its own, so
 * that nothing a client leaves behind outlives it. Returns only inside, with the value of `HOSTS_DIR`.
 */
export function enterIsolation(): string {
  const { HOSTS_DIR, VF_ISOLATED } = process.env;
  if (!HOSTS_DIR) {
    console.error(`Set HOSTS_DIR to a folder for the clients, and fill it once with:\n${INSTALL_CLIENTS}`);
    process.exit(2);
  }
  if (VF_ISOLATED) {
    if (Object.keys(networkInterfaces()).some((name) => name !== "lo")) throw new Error("the network is not cut off");
    return HOSTS_DIR;
  }
  const unshare = ["unshare", "--net", "--pid", "--fork", "--kill-child", "--mount-proc"];
  if (process.getuid?.() !== 0) unshare.push("--map-root-user");
  // The shell stays as process 1, where it reaps what the clients orphan.
  const inside = ["sh", "-c", 'ip link set lo up && "$@"; exit $?', "sh", process.execPath, ...process.argv.slice(1)];
  const env = { HOSTS_DIR, VF_ISOLATED: "1", PATH: "/usr/sbin:/usr/bin:/sbin:/bin" };
  process.exit(Bun.spawnSync([...unshare, ...inside], { env, stdio: ["ignore", "inherit", "inherit"] }).exitCode ?? 2);
}
