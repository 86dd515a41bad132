const STOP_SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP"] as const;

/** Calls `listener` at the first request to stop. A second ends vf at once. Gives a function that stops listening. */
export function onStopSignal(listener: () => void): () => void {
  const release = () => {
    for (const name of STOP_SIGNALS) process.off(name, onSignal);
  };
  const onSignal = () => {
    release();
    listener();
  };
  for (const name of STOP_SIGNALS) process.on(name, onSignal);
  return release;
}
