import { findInterpreter } from '../detect.ts';
import type { PythonContext } from '../options.ts';

/** The command that starts the app's Python. It is looked for at each use, since a virtualenv is one machine's. */
export async function pythonCommand({ root, dir, options, project, files }: PythonContext): Promise<string[]> {
  const own = options.python ??
    (project.container ? undefined : await findInterpreter(root, files, dir)) ?? ['python3'];
  if (!project.container) return own;
  return ['docker', 'exec', '-i', ...(project.workdir ? ['-w', project.workdir] : []), project.container, ...own];
}
