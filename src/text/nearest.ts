function editDistance(a: string, b: string): number {
  let row = Array.from({ length: b.length + 1 }, (_, index) => index);
  for (let i = 0; i < a.length; i++) {
    const next = [i + 1];
    for (let j = 0; j < b.length; j++) {
      next.push(Math.min((next[j] ?? 0) + 1, (row[j + 1] ?? 0) + 1, (row[j] ?? 0) + (a[i] === b[j] ? 0 : 1)));
    }
    row = next;
  }
  return row[b.length] ?? 0;
}

/** `; did you mean "x"?` when one of `known` is close to what was typed, otherwise nothing. */
export function didYouMean(typed: string, known: readonly string[]): string {
  const [best] = known
    .map((name) => ({ name, distance: editDistance(typed.slice(0, 80).toLowerCase(), name.toLowerCase()) }))
    .sort((a, b) => a.distance - b.distance);
  return best && best.distance <= Math.max(2, best.name.length / 4) ? `; did you mean "${best.name}"?` : "";
}
