import fc from "fast-check";

// Property tests give the same cases on every run. VF_SEED tries others.
fc.configureGlobal({ seed: Number(process.env.VF_SEED ?? 20261225), numRuns: 200 });
