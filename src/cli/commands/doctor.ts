import { command } from "../command.ts";

export const doctor = command({ description: "Not built yet" });
