import { brainStatus, recentDecisions } from "../../brain/wiring/index.ts";
import { pageSize, route } from "../route.ts";

export const brain = route({ limit: pageSize }, ({ settings }, { limit }) => ({
  ...brainStatus(settings),
  decisions: recentDecisions(settings, limit),
}));
