import { onTestFinished } from 'vitest';
import { openProject } from 'webscope/testing';
import { tempProject } from '../../../core/test/support/index.ts';
import astro from '../../src/index.ts';

/** Opens a site made of these files. */
export async function openSite(files, options = {}) {
  const root = tempProject(files);
  const app = await openProject({ root, plugins: [[astro, options]] });
  onTestFinished(() => app.close());
  return { ...app, root, lines: async (...args) => (await app.run(...args)).text.split('\n') };
}

export const page = (frontmatter, markup = '') => `---\n${frontmatter}\n---\n${markup}`;
