import { type Context, z } from 'webscope/plugin';

export const liveOptions = {
  php: z.array(z.string()).min(1).optional().describe('How to start PHP, such as ["vendor/bin/sail", "php"]'),
  tenant_database: z.string().includes('{tenant}').optional().describe("A tenant's database: tenant_{tenant}"),
};

export type LiveContext = Context<z.output<z.ZodObject<typeof liveOptions>>>;
