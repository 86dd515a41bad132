/** `vf hook`: reads one payload, prints the answer and gives the exit code. */
export async function runHook(_args: readonly string[]): Promise<number> {
  return 2;
}
