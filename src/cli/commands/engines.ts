import { command } from "../command.ts";

export const engines = command({ description: "Not built yet" });
