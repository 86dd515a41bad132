import { command } from "../command.ts";

export const check = command({ description: "Not built yet" });
