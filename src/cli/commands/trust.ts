import { command } from "../command.ts";

export const trust = command({ description: "Not built yet" });
