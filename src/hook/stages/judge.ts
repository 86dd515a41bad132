import type { Stage } from "./stage.ts";

export const askJudge: Stage = async (verdict) => verdict;
