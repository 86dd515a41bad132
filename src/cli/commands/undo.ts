import { command } from "../command.ts";

export const undo = command({ description: "Not built yet" });
