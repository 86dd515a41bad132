/** The choice of a seat that rejects every option. */
export const COUNCIL_REFUSE = "council_refuse";

export interface Ballot {
  persona: string;
  weight: number;
  veto: boolean;
  /** An option's id, `COUNCIL_REFUSE` or a stance. Undefined if the seat cast no valid vote. */
  choice: string | undefined;
  /** Its reason, or why there is no vote. */
  rationale: string | undefined;
}

interface TallyRules {
  /** The share of the seats that must vote. */
  quorum: number;
  /** The share of the cast weight that the leader must exceed. */
  approval: number;
  /** Stances in prose cannot be counted: they agree, or they go to the judge. */
  hasOptions: boolean;
}

type Tally =
  | { result: "won"; ballot: Ballot & { choice: string } }
  | { result: "refused" | "abstained"; reason: string }
  | { result: "split" };

function quote({ persona, rationale }: Ballot): string {
  return rationale ? `${persona}: ${rationale}` : persona;
}

function leaderOf(cast: readonly (Ballot & { choice: string })[], { approval, hasOptions }: TallyRules) {
  const same = (a: string, b: string) => (hasOptions ? a === b : a.toLowerCase() === b.toLowerCase());
  const weightOf = (ballots: readonly Ballot[]) => ballots.reduce((sum, { weight }) => sum + weight, 0);
  const support = ({ choice }: { choice: string }) => weightOf(cast.filter((other) => same(other.choice, choice)));
  const [leader] = cast.toSorted((a, b) => support(b) - support(a));
  if (!leader) return undefined;
  const rivals = cast.filter(({ choice }) => !same(choice, leader.choice));
  if (rivals.length === 0) return leader;
  const countable = hasOptions || leader.choice === COUNCIL_REFUSE;
  const alone = rivals.every((rival) => support(rival) < support(leader));
  return countable && alone && support(leader) > approval * weightOf(cast) ? leader : undefined;
}

/** Why `optionId` cannot be the council's answer: a seat with a veto chose otherwise. */
export function vetoOf(ballots: readonly Ballot[], optionId: string): string | undefined {
  const seat = ballots.find(({ veto, choice }) => veto && choice !== optionId);
  return seat && `The council leaned to "${optionId}", but a seat with a veto chose "${seat.choice}" (${quote(seat)}).`;
}

export function tally(ballots: readonly Ballot[], rules: TallyRules): Tally {
  const cast = ballots.filter((ballot): ballot is Ballot & { choice: string } => ballot.choice !== undefined);
  const silent = ballots.filter(({ choice }) => choice === undefined);
  const vetoed = cast.find(({ veto, choice }) => veto && choice === COUNCIL_REFUSE);
  if (vetoed) return { result: "refused", reason: `Vetoed in the council (${quote(vetoed)}).` };
  // One voice is no council, whatever the quorum.
  if (cast.length < 2 || cast.length / ballots.length < rules.quorum) {
    const turnout = `${cast.length} of ${ballots.length} seats voted`;
    return { result: "abstained", reason: `The council had no quorum: ${turnout} (${silent.map(quote).join("; ")}).` };
  }
  const leader = leaderOf(cast, rules);
  if (leader?.choice === COUNCIL_REFUSE)
    return { result: "refused", reason: `The council refused (${quote(leader)}).` };
  const unheard = silent.find(({ veto }) => veto);
  if (unheard) return { result: "abstained", reason: `A council seat with a veto did not vote (${quote(unheard)}).` };
  if (!leader) return { result: "split" };
  const objection = rules.hasOptions && vetoOf(ballots, leader.choice);
  return objection ? { result: "abstained", reason: objection } : { result: "won", ballot: leader };
}
