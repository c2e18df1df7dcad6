import { readFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { compileScript, compileTemplate, parse } from '@vue/compiler-sfc';
import { build, type Plugin } from 'esbuild';

/** Compiles single-file components as a development build does, `__file` included. */
const singleFileComponents = (servedFrom: (file: string) => string): Plugin => ({
  name: 'vue',
  setup(bundler) {
    bundler.onLoad({ filter: /\.vue$/ }, async ({ path }) => {
      const { descriptor } = parse(await readFile(path, 'utf8'), { filename: path });
      const script = descriptor.scriptSetup && compileScript(descriptor, { id: path, genDefaultAs: 'component' });
      const template = compileTemplate({
        id: path,
        filename: path,
        source: descriptor.template?.content ?? '',
        compilerOptions: { bindingMetadata: script?.bindings },
      });
      const contents = [
        script?.content ?? 'const component = {};',
        template.code,
        `export default Object.assign(component, { render, __file: ${JSON.stringify(servedFrom(path))} });`,
      ].join('\n');
      return { contents, resolveDir: dirname(path) };
    });
  },
});

/** Bundles from the fixture's own folder, where the repository's node_modules are in reach, into its copy. */
export async function bundleFrontEnd(fixture: string, copy: string): Promise<void> {
  await build({
    entryPoints: [join(fixture, 'resources/js/app.js')],
    outfile: join(copy, 'public/build/app.js'),
    bundle: true,
    format: 'esm',
    tsconfig: join(fixture, 'jsconfig.json'),
    define: {
      __VUE_OPTIONS_API__: 'true',
      __VUE_PROD_DEVTOOLS__: 'false',
      __VUE_PROD_HYDRATION_MISMATCH_DETAILS__: 'false',
    },
    plugins: [singleFileComponents((file) => file.replace(fixture, copy))],
  });
}
