import { onTestFinished } from 'vitest';
import { z } from 'webscope/plugin';
import { openProject } from 'webscope/testing';
import { live, liveOptions } from '../../../src/live/index.ts';

const pack = { name: 'laravel', apiVersion: 1, options: z.object(liveOptions), ...live };

/** The app in Webscope's host, until the test ends. */
export async function openApp(root, { options = {}, ...manifest } = {}) {
  const project = await openProject({ root, plugins: [[pack, options]], env: { WEBSCOPE_WRITE: '1' }, ...manifest });
  onTestFinished(project.close);
  return project;
}
