import containedApp from './contained-app.php?raw';
import guardedFiles from './guarded-files.php?raw';
import guardedPdo from './guarded-pdo.php?raw';
import run from './run.php?raw';

export const TIME_LIMIT_SECONDS = 55;

/** What the program prints last, as JSON. */
export interface Report {
  /** The file ran to its end, without `exit`. */
  finished?: boolean;
  /** What it returned, as JSON. */
  value?: string;
  error?: string;
  /** `path:line`, innermost first. */
  frames?: string[];
  notes: string[];
}

interface Job {
  code: string;
  readOnly: boolean;
  allowRemote: boolean;
  /** Printed before the file's output and before the report, since notices may come at any time. */
  mark: string;
}

/** A whole PHP program, sent to PHP's standard input so that it also reaches a container. */
export function tinkerProgram({ code, ...settings }: Job): string {
  const job = { ...settings, code: Buffer.from(code).toString('base64'), seconds: TIME_LIMIT_SECONDS };
  const parts = [guardedPdo, containedApp, guardedFiles, run].map((file) => file.replace('<?php', ''));
  return [`<?php define('WEBSCOPE_JOB', json_decode('${JSON.stringify(job)}', true));`, ...parts].join('\n');
}
