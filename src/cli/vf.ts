import { command } from "./command.ts";

export const VF = command({
  description: "Lets coding agents work unwatched: judges each tool call by what it would destroy",
  elsewhere: { judge: "vf config typesafe", typesafe: "vf config typesafe", status: "vf doctor", history: "vf log" },
  subCommands: {
    install: async () => (await import("./commands/install.ts")).install,
    uninstall: async () => (await import("./commands/uninstall.ts")).uninstall,
    doctor: async () => (await import("./commands/doctor.ts")).doctor,
    check: async () => (await import("./commands/check.ts")).check,
    hook: async () => (await import("./commands/hook.ts")).hook,
    rules: async () => (await import("./commands/rules.ts")).rules,
    allow: async () => (await import("./commands/allow.ts")).allow,
    trust: async () => (await import("./commands/trust.ts")).trust,
    log: async () => (await import("./commands/log.ts")).log,
    undo: async () => (await import("./commands/undo.ts")).undo,
    config: async () => (await import("./commands/config.ts")).config,
    brain: async () => (await import("./commands/brain.ts")).brain,
    engines: async () => (await import("./commands/engines.ts")).engines,
    review: async () => (await import("./commands/review.ts")).review,
    verify: async () => (await import("./commands/verify.ts")).verify,
    init: async () => (await import("./commands/init.ts")).init,
    unit: async () => (await import("./commands/unit.ts")).unit,
    orchestrate: async () => (await import("./commands/orchestrate.ts")).orchestrate,
    serve: async () => (await import("./commands/serve.ts")).serve,
    ui: async () => ({ ...(await import("./commands/serve.ts")).serve, description: "Another name for serve" }),
  },
});
