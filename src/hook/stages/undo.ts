import type { Stage } from "./stage.ts";

export const saveCopies: Stage = async (verdict) => verdict;
