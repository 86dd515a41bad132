import type { Reply } from "./client.ts";

export type Project = Reply<"GET /api/project">;

export interface ViewContext {
  /** What follows the tab's name in the address, as the id in `#undo/1a2b3c4d`. */
  target: string | undefined;
  /** Refreshes now, without waiting for the next turn. */
  refresh(): Promise<void>;
}

/** One tab. It is made anew each time it is opened. */
export interface View {
  element: HTMLElement;
  /** Fetches and draws. It is called every second or so, and calls may overlap. */
  refresh(project: Project): Promise<void>;
}
