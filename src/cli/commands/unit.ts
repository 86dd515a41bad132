import { command } from "../command.ts";

export const unit = command({ description: "Not built yet" });
