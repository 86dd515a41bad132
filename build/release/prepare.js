// npm's `prepare` step. It is plain JavaScript for Node, since Bun may not be installed yet.
import { spawnSync } from "node:child_process";
import { existsSync } from "node:fs";

// A global install from a git URL gets here without the dev dependencies. Installing them runs this step again.
const command = existsSync("node_modules/bun")
  ? "bun build/release/package.ts"
  : "npm ci --global=false --include=dev --prefix .";

process.exit(spawnSync(command, { shell: true, stdio: "inherit" }).status ?? 1);
