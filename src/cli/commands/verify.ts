import { command } from "../command.ts";

export const verify = command({ description: "Not built yet" });
