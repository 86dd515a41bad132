import type { Stage } from "./stage.ts";

export const askBrain: Stage = async (verdict) => verdict;
