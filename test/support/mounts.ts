import { spawnSync } from "node:child_process";

/** Whether a test can have mounts of its own, to make a disk that is full or read-only. */
export const canMount = spawnSync("unshare", ["-rm", "mount", "-t", "tmpfs", "none", "/tmp"]).status === 0;
