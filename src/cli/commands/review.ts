import { command } from "../command.ts";

export const review = command({ description: "Not built yet" });
