export interface Target {
  /** The archive's name. It has no version, so that a link to the latest release stays the same. */
  archive: string;
  executable: "vf" | "vf.exe";
  bunTarget: Bun.Build.CompileTarget;
  /** The npm package that holds Bun's runtime for this system. */
  runtime: string;
}

function target(system: "linux" | "darwin" | "windows", cpu: "x64" | "arm64", libc?: "musl"): Target {
  const nameFor = (processor: string) => [system, processor, libc].filter(Boolean).join("-");
  return {
    archive: `vf-${nameFor(cpu)}.${system === "windows" ? "zip" : "tar.gz"}`,
    executable: system === "windows" ? "vf.exe" : "vf",
    bunTarget: `bun-${nameFor(cpu)}` as Bun.Build.CompileTarget,
    runtime: `@oven/bun-${nameFor(cpu === "arm64" ? "aarch64" : cpu)}`,
  };
}

export const TARGETS: readonly Target[] = [
  target("linux", "x64"),
  target("linux", "arm64"),
  target("linux", "x64", "musl"),
  target("linux", "arm64", "musl"),
  target("darwin", "arm64"),
  target("darwin", "x64"),
  target("windows", "x64"),
];
