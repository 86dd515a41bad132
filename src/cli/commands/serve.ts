import { command } from "../command.ts";

export const serve = command({ description: "Not built yet" });
