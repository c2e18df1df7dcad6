import { readFileSync } from 'node:fs';
import { parse } from '@babel/parser';
import type { Plugin } from 'esbuild';

/**
 * The MCP SDK builds a schema for every message of the protocol as it loads, a client's too. Building one has no other
 * effect, and once esbuild is told so it leaves out those that nothing uses. The rest check a few small
 * messages, so zod is told to generate no code for them.
 */
export const withLightProtocolSchemas: Plugin = {
  name: 'with-light-protocol-schemas',
  setup(build) {
    let isApplied = false;
    build.onEnd(() => ({
      errors: isApplied ? [] : [{ text: "The MCP SDK's schemas were not found, so start-up would build them all." }],
    }));
    build.onLoad({ filter: /sdk[\\/]dist[\\/]esm[\\/]types\.js$/ }, ({ path }) => {
      let contents = readFileSync(path, 'utf8');
      const declarators = parse(contents, { sourceType: 'module' }).program.body.flatMap((statement) => {
        const declaration = statement.type === 'ExportNamedDeclaration' ? statement.declaration : statement;
        return declaration?.type === 'VariableDeclaration' ? declaration.declarations : [];
      });
      for (const { id, init } of declarators.reverse()) {
        if (id.type !== 'Identifier' || !id.name.endsWith('Schema') || init?.type !== 'CallExpression') continue;
        isApplied = true;
        const [start, end] = [init.start as number, init.end as number];
        contents = `${contents.slice(0, start)}/* @__PURE__ */ (() => ${contents.slice(start, end)})()${contents.slice(end)}`;
      }
      return { contents: `z.config({ jitless: true });\n${contents}\nz.config({ jitless: false });` };
    });
  },
};
