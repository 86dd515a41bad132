import { command } from "../command.ts";

export const install = command({ description: "Not built yet" });
