import { resolve } from 'node:path';
import type { LiveContext } from './options.ts';

export const PHP_REMEDY =
  'If PHP runs in a container, set project.container, or the option php of the pack: ["vendor/bin/sail", "php"].';

export function phpCommand({ options, project, root, dir }: LiveContext): string[] {
  if (options.php)
    return options.php.map((part, index) => (index === 0 && part.includes('/') ? resolve(root, dir, part) : part));
  if (!project.container) return ['php'];
  return ['docker', 'exec', '-i', ...(project.workdir ? ['-w', project.workdir] : []), project.container, 'php'];
}
