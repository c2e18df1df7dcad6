import type { Server } from '@modelcontextprotocol/sdk/server/index.js';
import {
  ErrorCode,
  ListResourcesRequestSchema,
  ListResourceTemplatesRequestSchema,
  McpError,
  ReadResourceRequestSchema,
} from '@modelcontextprotocol/sdk/types.js';
import type { Session } from './session.ts';

const ACTIONS = { uri: 'webscope://test/actions', name: 'test actions', mimeType: 'text/plain' };

/** The catalogue of the `test` tool, where that tool is served. */
export function serveResources(server: Server, session: Session): void {
  const resources = () => (session.tools.some(({ name }) => name === 'test') ? [ACTIONS] : []);
  server.setRequestHandler(ListResourcesRequestSchema, () => ({ resources: resources() }));
  server.setRequestHandler(ListResourceTemplatesRequestSchema, () => ({ resourceTemplates: [] }));
  server.setRequestHandler(ReadResourceRequestSchema, async ({ params: { uri } }) => {
    if (!session.host || !resources().some((resource) => resource.uri === uri)) {
      throw new McpError(ErrorCode.InvalidParams, `There is no resource ${uri}.`);
    }
    const { describeActions } = await import('../browser/catalogue.ts');
    return { contents: [{ uri, mimeType: ACTIONS.mimeType, text: describeActions(session.host) }] };
  });
}
