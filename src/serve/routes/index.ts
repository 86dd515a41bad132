import { brain } from "./brain.ts";
import { chart, decisions, newerDecisions } from "./decisions.ts";
import { judge, resetJudge, saveSettings, testJudge } from "./judge.ts";
import { project } from "./project.ts";
import { copies, copy, restore } from "./undo.ts";
import { orchestrate, run, stopRun, stopVerification, verify } from "./workflow.ts";

export const ROUTES = {
  "GET /api/project": project,
  "GET /api/decisions": decisions,
  "GET /api/decisions/newer": newerDecisions,
  "GET /api/decisions/chart": chart,
  "GET /api/typesafe": judge,
  "POST /api/typesafe/test": testJudge,
  "POST /api/typesafe/reset": resetJudge,
  "POST /api/settings": saveSettings,
  "GET /api/brain": brain,
  "GET /api/run": run,
  "POST /api/orchestrate": orchestrate,
  "POST /api/orchestrate/stop": stopRun,
  "POST /api/verify": verify,
  "POST /api/verify/stop": stopVerification,
  "GET /api/undo": copies,
  "GET /api/undo/copy": copy,
  "POST /api/undo/restore": restore,
};
