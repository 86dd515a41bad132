import { command } from "../command.ts";

export const rules = command({ description: "Not built yet" });
