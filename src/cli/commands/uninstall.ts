import { command } from "../command.ts";

export const uninstall = command({ description: "Not built yet" });
