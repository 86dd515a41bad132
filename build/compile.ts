import { join } from "node:path";

export const ROOT = join(import.meta.dirname, "..");
export const ENTRY = join(ROOT, "src/main.ts");
export const BINARY = join(ROOT, "dist", process.platform === "win32" ? "vf.exe" : "vf");

/** Splitting keeps each lazy import a chunk of its own, so a hook call evaluates only the code it needs. */
export const BUNDLE = { target: "bun", format: "esm", splitting: true, minify: true } as const;

export function compile(
  entry: string,
  options: Bun.CompileBuildOptions,
  plugins: Bun.BunPlugin[] = [],
): Promise<Bun.BuildOutput> {
  return Bun.build({
    ...BUNDLE,
    entrypoints: [entry],
    plugins,
    bytecode: true,
    metafile: true,
    compile: {
      // The current folder is the guarded repository: nothing in it may configure vf or run inside it.
      autoloadDotenv: false,
      autoloadBunfig: false,
      autoloadTsconfig: false,
      autoloadPackageJson: false,
      ...options,
    },
  });
}
