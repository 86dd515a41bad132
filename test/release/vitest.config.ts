import { defineConfig } from "vitest/config";

// `npm run release:check`. These need the archives of `npm run release`, the npm registry and bubblewrap.
export default defineConfig({
  test: { include: ["test/release/*.check.ts"], testTimeout: 600_000, fileParallelism: false },
});
