import { command } from "../command.ts";

export const brain = command({ description: "Not built yet" });
