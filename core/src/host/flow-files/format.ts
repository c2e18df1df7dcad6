// What a flow file holds.
import { z } from 'zod';

export const FORMAT = 1;
export const MOST_STEPS = 500;

const texts = z.array(z.string()).optional();

const caused = z.object({
  /** `POST /api/items/{id} 200` */
  requests: z.array(z.string().regex(/^[A-Z-]+ \/\S* \d+$/, 'expected a method, a path and a status')).optional(),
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
});

export const flowSchema = z.object({
  format: z.literal(FORMAT),
  /** The environment variables that its steps refer to. */
  env: z.array(z.string().regex(/^\w+$/)).default([]),
  steps: z
    .array(step)
    .min(1)
    .max(MOST_STEPS)
    .refine(([first]) => !first || first.action === 'newtab', 'the first step must be newtab'),
});

export type Caused = z.output<typeof caused>;
export type Move = z.output<typeof move>;
export type Simulation = z.output<typeof simulation>;
export type FlowStep = z.output<typeof step>;
export type Flow = z.output<typeof flowSchema>;
