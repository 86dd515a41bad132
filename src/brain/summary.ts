import type { BrainDecision, BrainDecisionRequest } from "./decision.ts";
import { clip } from "./text.ts";

/** The decision on one line, for a chat history or a journal. */
export function formatDecisionSummary(decision: BrainDecision, request: BrainDecisionRequest): string {
  const question = clip(request.question, 80);
  switch (decision.type) {
    case "answer":
      return `🧠 Brain: DECIDED "${question}" → ${clip(decision.text, 60)}`;
    case "deny":
      return `🧠 Brain: DENIED "${question}" → ${clip(decision.reason, 200)}`;
    case "ask_human":
      return `🧠 Brain: ASKED HUMAN "${question}"`;
  }
}
