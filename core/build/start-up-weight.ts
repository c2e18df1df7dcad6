import type { Plugin } from 'esbuild';

/** Leaves out of the host what its libraries load on every start and Webscope never uses. */
export const withoutStartUpWeight: Plugin = {
  name: 'without-start-up-weight',
  setup(build) {
    // The SDK compiles a JSON Schema validator for elicitation, and this server elicits nothing.
    build.onLoad({ filter: /sdk[\\/]dist[\\/]esm[\\/]validation[\\/]ajv-provider\.js$/ }, () => ({
      contents: 'export class AjvJsonSchemaValidator {}',
    }));
    // Exporting `z` keeps all of zod's translations alive, which are half its size. Answers are in English.
    build.onLoad({ filter: /zod[\\/]v4[\\/]locales[\\/]index\.js$/ }, () => ({
      contents: 'export { default as en } from "./en.js";',
    }));
  },
};
