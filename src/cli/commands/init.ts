import { command } from "../command.ts";

export const init = command({ description: "Not built yet" });
