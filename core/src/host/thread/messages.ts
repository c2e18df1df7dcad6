import type { FactKind } from '../../api/facts/index.ts';
import type { Settings } from '../../config/settings.ts';
import type { Survey } from '../../project/survey.ts';
import type { LoadedPlugin } from '../load-plugins.ts';
import type { Shelf } from '../memory/memories.ts';

/** What the analysis thread needs to open a host like the main one. */
export interface Start {
  settings: Settings;
  plugins: Omit<LoadedPlugin, 'plugin'>[];
  problems: string[];
}

/** A plugin is named by its place in the host's list. */
export interface ProviderName {
  owner: number;
  kind: FactKind;
}

export type Task =
  | ({ type: 'facts'; query: object; asking: ProviderName[] } & ProviderName)
  | { type: 'analysis'; owner: number; name: string; input: unknown; asking: ProviderName[]; shelf: Shelf }
  | { type: 'adapter'; owner: number; name: string; args: string[] };

export type Order =
  /** A thread's first task may bring the survey that was taken while the thread loaded. */
  | { type: 'task'; id: number; task: Task; asOf: bigint; survey?: Survey }
  /** Aborts the tasks' signal, shortly before the thread is ended. */
  | { type: 'abort' }
  | { type: 'close' };

export interface Done {
  type: 'done';
  id: number;
  value?: unknown;
  error?: string;
  notes: string[];
  incomplete: boolean;
  quotesOutput: boolean;
  needsMainThread: boolean;
}

export type Report =
  | Done
  | { type: 'progress'; id: number; message: string }
  | { type: 'mask'; secret: string }
  | { type: 'unfit'; reason: string };
