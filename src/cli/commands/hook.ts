import { command } from "../command.ts";

export const hook = command({ description: "Not built yet" });
