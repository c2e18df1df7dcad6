import type { z } from 'zod';
import type { Reply } from '../api/answers.ts';
import type { Call } from './call.ts';
import type { Host } from './host.ts';

/** One operation. The MCP tool and the shell command both derive from it. */
export interface HostTool<Input extends z.ZodObject = z.ZodObject> {
  name: string;
  description: string;
  input: Input;
  /** The arguments that the shell takes in order; the rest are flags. A list takes all that is left. */
  positional?: string[];
  readOnly: boolean;
  /** Replaces `readOnly` where that depends on the project. */
  readOnlyIn?(host: Host): boolean;
  destructive?: boolean;
  /** Whether this project has a use for the tool; always, by default. */
  offered?(host: Host): boolean;
  /** Import the work here, on first use, so that listing tools stays quick. */
  run(call: Call, input: z.output<Input>): Promise<Reply>;
}

export const defineTool = <Input extends z.ZodObject>(tool: HostTool<Input>): HostTool<Input> => tool;
