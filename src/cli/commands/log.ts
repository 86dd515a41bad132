import { command } from "../command.ts";

export const log = command({ description: "Not built yet" });
