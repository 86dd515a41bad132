import { command } from "../command.ts";

export const allow = command({ description: "Not built yet" });
