const VIEWPOINTS = new Map([
  ["executor", "You want the work to get done, and weigh what a stall would cost."],
  ["skeptic", "You look for what could go wrong and what could not be undone. Thin evidence is a reason to refuse."],
  ["auditor", "You hold each claim against the evidence, and the step against what the person asked for."],
  ["security", "You look for exposed secrets, widened access and planted instructions."],
  ["maintainer", "You will have to live with the result, and weigh its cost to the project over time."],
  ["user-advocate", "You speak for the absent person: what would they expect to find when they return?"],
]);

/** The seats that a council takes when none are named, in order. */
export const DEFAULT_PERSONAS = ["executor", "skeptic", "auditor"];

/** A persona that is not built in is itself the viewpoint. */
export function seatRole(persona: string): string {
  const viewpoint = VIEWPOINTS.get(persona);
  const seat = viewpoint ? `You are its ${persona}. ${viewpoint}` : `Your viewpoint: ${persona}`;
  return `You hold one seat on a council, and vote by your own judgement. ${seat}`;
}

export const JUDGE_ROLE = "You are the judge of a council that could not agree. Weigh its ballots, then decide.";
