import { join } from "node:path";
import { $ } from "bun";
import { ROOT } from "../compile.ts";
import type { Target } from "./targets.ts";

/**
 * Unpacks the target's Bun runtime into `folder` and gives its path. Left to itself Bun would download one unchecked;
 * this goes through npm, with its registry settings and cache, and takes only the bytes that the lockfile pins.
 */
export async function fetchRuntime({ runtime, executable }: Target, folder: string): Promise<string> {
  const { packages } = await Bun.file(join(ROOT, "package-lock.json")).json();
  const { version, integrity } = packages[`node_modules/${runtime}`];
  const name = await $`npm pack ${runtime}@${version} --prefer-offline --loglevel=error`.cwd(folder).text();
  const tarball = join(folder, name.trim());
  const digest = Bun.CryptoHasher.hash("sha512", await Bun.file(tarball).bytes(), "base64");
  if (`sha512-${digest}` !== integrity) throw new Error(`${runtime}@${version} is not what package-lock.json pins`);
  await $`tar -xzf ${tarball}`.cwd(folder);
  return join(folder, "package/bin", executable.replace("vf", "bun"));
}
