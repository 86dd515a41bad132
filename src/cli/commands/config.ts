import { command } from "../command.ts";

export const config = command({
  description: "Show or change settings",
  elsewhere: { judge: "vf config typesafe", brain: "vf brain" },
  subCommands: {
    typesafe: async () => (await import("./typesafe.ts")).typesafe,
    schema: async () => (await import("./schema.ts")).schema,
  },
});
