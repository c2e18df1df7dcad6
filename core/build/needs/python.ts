import { existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { hasProgram, type Need, runVisibly } from '../system.ts';

const FOLDER = resolve('.cache/python');
const INSTALLED_LIST = `${FOLDER}/webscope-packages.txt`;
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

/** The frameworks that run the Python fixtures and judge the pack's answers, and what the Python clients need. */
export default {
  purposes: ['test', 'bench'],
  provide() {
    const wanted = PACKAGES.join('\n');
    if (existsSync(INSTALLED_LIST) && readFileSync(INSTALLED_LIST, 'utf8') === wanted) return;
    const conda = ['micromamba', 'mamba', 'conda'].find(hasProgram);
    if (!conda && !hasProgram('python3'))
      throw new Error('Install Python 3.10 or newer, or micromamba, and run again.');
    rmSync(FOLDER, { recursive: true, force: true });
    if (conda) {
      runVisibly([conda, 'create', '-y', '-q', '-p', FOLDER, '-c', 'conda-forge', 'python=3.12', ...PACKAGES]);
    } else {
      runVisibly(['python3', '-m', 'venv', FOLDER]);
      const onPypi = PACKAGES.map((name) => name.replace('fastapi-core', 'fastapi'));
      runVisibly([`${FOLDER}/bin/python`, '-m', 'pip', 'install', '-q', ...onPypi]);
    }
    writeFileSync(INSTALLED_LIST, wanted);
  },
} satisfies Need;
