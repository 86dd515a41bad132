import { command } from "../command.ts";

export const orchestrate = command({ description: "Not built yet" });
