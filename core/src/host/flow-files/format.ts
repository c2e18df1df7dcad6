// What a flow file holds.
import { z } from 'zod';

/** The newest. Format 2 adds plugins' checks, and a flow without any is still saved as format 1. */
export const FORMAT = 2;
export const MOST_STEPS = 500;

const texts = z.array(z.string()).optional();

const caused = z.object({
  /** `POST /api/items/{id} 200` */
  requests: z.array(z.string().regex(/^[A-Z-]+ \/\S* \d+$/, 'expected a method, a path and a status')).optional(),
  /** Writes that failed in a way that `requests` does not show: `RenameTeam: Not authorised`. */
  refusals: texts,
  notices: texts,
  /** `Label: message` */
  errors: texts,
  dialogs: texts,
  /** The page that the step arrived at. */
  url: z.string().optional(),
});

const move = z.object({ action: z.string(), args: z.array(z.unknown()).default([]), caused: caused.default({}) });

const simulation = z.object({ request: z.string(), status: z.number().int(), body: z.unknown().optional() });

const step = move.extend({
  /** Which of the flow's tabs, counted from 1 as they were opened; the newest by default. */
  tab: z.number().int().min(1).optional(),
  simulate: z.array(simulation).optional(),
  /** What a check did on the screen. `replay` runs the check itself; `export` writes these. */
  moves: z.array(move).optional(),
  /** What a plugin's check, such as `verify`, wraps. Its `args` are then only those that come before the action. */
  get steps() {
    return z.array(step).min(1).optional();
  },
});

export const flowSchema = z.object({
  format: z.literal([1, FORMAT]),
  /** The environment variables that its steps refer to. */
  env: z.array(z.string().regex(/^\w+$/)).default([]),
  steps: z
    .array(step)
    .min(1)
    .refine((steps) => plainSteps(steps).length <= MOST_STEPS, `expected at most ${MOST_STEPS} steps`)
    .refine((steps) => (plainSteps(steps)[0]?.action ?? 'newtab') === 'newtab', 'the first step must be newtab'),
});

/** The steps in the order that they run, out of the checks that wrap them. */
export const plainSteps = (steps: FlowStep[]): FlowStep[] =>
  steps.flatMap((one) => (one.steps ? plainSteps(one.steps) : one));

/** The checks that wrap other steps. */
export const wrappersIn = (steps: FlowStep[]): FlowStep[] =>
  steps.flatMap((one) => (one.steps ? [one, ...wrappersIn(one.steps)] : []));

export type Caused = z.output<typeof caused>;
export type Move = z.output<typeof move>;
export type Simulation = z.output<typeof simulation>;
export type FlowStep = z.output<typeof step>;
export type Flow = z.output<typeof flowSchema>;
