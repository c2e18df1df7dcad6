import { posix } from 'node:path';
import type { Gap, Ledger, Migration, Syntax, SyntaxNode } from 'webscope/plugin';
import { appsOf } from '../django/apps.ts';
import type { PythonContext } from '../options.ts';
import { loadProgram } from '../program.ts';
import { textsOf } from '../resolve/values.ts';
import { inApp } from '../sources.ts';

export const DJANGO_LEDGER: Ledger = {
  table: 'django_migrations',
  columns: ['app', 'name'],
  command: 'python manage.py migrate',
};

type Found = { facts: Migration[]; gaps: Gap[] };

export async function migrationFacts(context: PythonContext): Promise<Found> {
  const [django, alembic] = await Promise.all([djangoMigrations(context), alembicMigrations(context)]);
  return { facts: [...django.facts, ...alembic.facts], gaps: [...django.gaps, ...alembic.gaps] };
}

async function djangoMigrations(context: PythonContext): Promise<Found> {
  const resolver = await context.cached(loadProgram);
  const { index } = resolver.sources;
  const settings = index.fileOf(index.find(resolver.surroundings.settings ?? '') ?? '');
  if (!settings) return { facts: [], gaps: [] };
  const installed = textsOf(resolver.setting('INSTALLED_APPS'));
  // An entry is a package, or the path of an AppConfig in it.
  const entries = installed.map((name) => index.find(name) ?? index.find(name.replace(/(\.apps)?\.\w+$/, '')));
  const found: Found = { facts: [], gaps: [] };
  const unread = (file: string, reason: string) => found.gaps.push({ file, line: 1, reason, unread: true });
  if (entries.includes(undefined)) unread(settings, "packages' migrations, which project.live adds");
  for (const file of await context.files.glob(inApp(context, '**/migrations/*.py'))) {
    const [folder, name] = [posix.dirname(posix.dirname(file)), posix.basename(file, '.py')];
    if (/^[_~]/.test(name)) continue;
    const label = entries.includes(folder) && (appsOf(resolver).get(folder)?.label ?? posix.basename(folder));
    if (!label) {
      unread(file, 'migrations of an app that is not seen to be installed');
      continue;
    }
    const words = (await context.parse(file, assignedTexts)).replaces ?? [];
    const replaces = words.flatMap((word, place) => (place % 2 ? `${words[place - 1]}.${word}` : []));
    found.facts.push({ name: `${label}.${name}`, file, line: 1, ledger: DJANGO_LEDGER, replaces });
  }
  return found;
}

async function alembicMigrations(context: PythonContext): Promise<Found> {
  const search = (pattern: string, files: string) =>
    context.files.search(pattern, { regex: true, firstOnly: true, glob: inApp(context, files) });
  const [revisions, [renamed]] = await Promise.all([
    search(String.raw`^down_revision\b`, '**/*.py'),
    search(String.raw`version_table\s*=\s*["']\w+["']`, '**/env.py'),
  ]);
  const table = /version_table\s*=\s*["'](\w+)/.exec(renamed?.text ?? '')?.[1] ?? 'alembic_version';
  const ledger = { table, columns: ['version_num'], command: 'alembic upgrade heads' };
  const found: Found = { facts: [], gaps: [] };
  for (const { file } of revisions.toSorted((a, b) => a.file.localeCompare(b.file))) {
    const { revision: [name] = [], down_revision = [], depends_on = [] } = await context.parse(file, assignedTexts);
    if (name) found.facts.push({ name, file, line: 1, ledger, after: [...down_revision, ...depends_on] });
    else found.gaps.push({ file, line: 1, reason: 'the revision is computed' });
  }
  return found;
}

/** The string literals that each name of a module, or of a class in it, is given. */
function assignedTexts({ root }: Syntax): Record<string, string[] | undefined> {
  const present = (nodes: (SyntaxNode | null)[] = []) => nodes.filter((node) => node !== null);
  const bodies = present(root.namedChildren).map((node) =>
    node.type === 'class_definition' ? node.childForFieldName('body') : null,
  );
  const assignments = present([root, ...bodies])
    .flatMap((body) => present(body.namedChildren))
    .flatMap((statement) => present([statement, statement.firstNamedChild]))
    .filter(({ type }) => type === 'assignment');
  return Object.fromEntries(
    assignments.map((node) => [
      node.childForFieldName('left')?.text,
      present(node.childForFieldName('right')?.descendantsOfType('string_content')).map(({ text }) => text),
    ]),
  );
}
