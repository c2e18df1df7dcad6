import { existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { hasProgram, type Need, runVisibly } from '../system.ts';

const PACKAGES = [
  'django',
  'djangorestframework',
  'fastapi-core',
  'flask',
  'flask-sqlalchemy',
  'flask-wtf',
  'httpx',
  'langchain-core',
  'pytest',
  'sqlmodel',
  'uvicorn',
];

/** For the probe's tests of async SQLAlchemy, migrations and jobs. */
const ASYNC_PACKAGES = ['aiosqlite', 'alembic', 'celery', 'fastapi-core', 'httpx', 'sqlmodel', 'uvicorn'];

function provideEnvironment(folder: string, packages: string[]): void {
  const installedList = `${folder}/webscope-packages.txt`;
  const wanted = packages.join('\n');
  if (existsSync(installedList) && readFileSync(installedList, 'utf8') === wanted) return;
  const conda = ['micromamba', 'mamba', 'conda'].find(hasProgram);
  if (!conda && !hasProgram('python3')) throw new Error('Install Python 3.10 or newer, or micromamba, and run again.');
  rmSync(folder, { recursive: true, force: true });
  if (conda) {
    runVisibly([conda, 'create', '-y', '-q', '-p', folder, '-c', 'conda-forge', 'python=3.12', ...packages]);
  } else {
    runVisibly(['python3', '-m', 'venv', folder]);
    const onPypi = packages.map((name) => name.replace('fastapi-core', 'fastapi'));
    runVisibly([`${folder}/bin/python`, '-m', 'pip', 'install', '-q', ...onPypi]);
  }
  writeFileSync(installedList, wanted);
}

/** The frameworks that run the Python fixtures and judge the pack's answers, and what the Python clients need. */
export default {
  purposes: ['test', 'bench'],
  provide(purpose) {
    provideEnvironment(resolve('.cache/python'), PACKAGES);
    if (purpose === 'test') provideEnvironment(resolve('.cache/python-async'), ASYNC_PACKAGES);
    // Apart, since Flask loads .env files wherever it finds this package.
    if (purpose === 'test')
      provideEnvironment(resolve('.cache/python-dotenv'), ['python-dotenv', 'django-environ', 'python-decouple']);
    // Apart, since it may hold Django back.
    if (purpose === 'test') provideEnvironment(resolve('.cache/python-ninja'), ['django-ninja']);
  },
} satisfies Need;
