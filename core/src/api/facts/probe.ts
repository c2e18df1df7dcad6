/** What `webscope probe` puts into an app, so that it reports its work. docs/trace.md states what the code must do. */
export interface Probe {
  stack: string;
  /** The app's folder. The probe gets `.webscope-probe` in it. */
  dir: string;
  /** Its code, by path inside that folder. */
  files: Record<string, string>;
  /** What loads it: a new file, or lines for one that exists. They go at its end, or before the line that `before` fits. */
  loader: { file: string; text: string; isNew?: boolean; before?: RegExp };
  /** Why it may not answer, and what to do then. */
  ifSilent: string;
}
