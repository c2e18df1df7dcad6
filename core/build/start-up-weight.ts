import type { Plugin } from 'esbuild';

const STUBS = [
  // The SDK compiles a JSON Schema validator for elicitation, and this server elicits nothing.
  {
    filter: /sdk[\\/]dist[\\/]esm[\\/]validation[\\/]ajv-provider\.js$/,
    contents: 'export class AjvJsonSchemaValidator {}',
  },
  // config/find.ts has a loader of its own for each format, and takes the YAML parser only for a YAML file.
  {
    filter: /cosmiconfig[\\/]dist[\\/]loaders\.js$/,
    contents: `for (const format of ['Js', 'JsSync', 'Json', 'Yaml', 'Ts', 'TsSync'])
      exports['load' + format] = (file) => { throw new Error(file + ' is in no format of a manifest.'); };`,
  },
  // Its DOM and serializer are two thirds of it.
  {
    filter: /htmlparser2[\\/]dist[\\/]esm[\\/]index\.js$/,
    contents: 'export { Parser } from "./Parser.js"; export { default as Tokenizer } from "./Tokenizer.js";',
  },
  // Exporting `z` keeps all of zod's translations alive, which are half its size. Answers are in English.
  { filter: /zod[\\/]v4[\\/]locales[\\/]index\.js$/, contents: 'export { default as en } from "./en.js";' },
];

/** Leaves out of the host what its libraries load at their start and Webscope never uses. */
export const withoutStartUpWeight: Plugin = {
  name: 'without-start-up-weight',
  setup(build) {
    const unmatched = new Set(STUBS);
    for (const stub of STUBS) {
      build.onLoad({ filter: stub.filter }, () => {
        unmatched.delete(stub);
        return { contents: stub.contents };
      });
    }
    // Importing it would read each of its properties, and so load what they stand for.
    build.onResolve({ filter: /^node:process$/ }, ({ importer }) =>
      importer.includes('modelcontextprotocol') ? { path: 'process', namespace: 'global' } : undefined,
    );
    build.onLoad({ filter: /^process$/, namespace: 'global' }, () => ({
      contents: 'export default globalThis.process;',
    }));
    // A library that moves a file would otherwise bring the weight back unnoticed.
    build.onEnd(() => ({
      errors: [...unmatched].map(({ filter }) => ({ text: `No bundled file matches the start-up stub ${filter}.` })),
    }));
  },
};
