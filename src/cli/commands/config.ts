import { command } from "../command.ts";

export const config = command({ description: "Not built yet" });
