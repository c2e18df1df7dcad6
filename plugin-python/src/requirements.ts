import { posix } from 'node:path';
import type { Files } from 'webscope/plugin';

export const FRAMEWORKS = ['Django', 'FastAPI', 'Flask'] as const;
export type Framework = (typeof FRAMEWORKS)[number];

const REQUIREMENT_FILES = [
  'pyproject.toml',
  'requirements.txt',
  'requirements.in',
  ...['base', 'common', 'main', 'prod', 'production'].map((name) => `requirements/${name}.txt`),
  'Pipfile',
  'setup.cfg',
  'setup.py',
];

export interface Requirement {
  framework: Framework;
  /** As written: `>=5.0,<6`. */
  version: string;
  file: string;
}

/** The web frameworks that a folder's requirement files name. */
export async function readRequirements(files: Files, folder: string): Promise<Requirement[]> {
  const found = new Map<Framework, Requirement>();
  for (const name of REQUIREMENT_FILES) {
    const file = posix.join(folder, name);
    // One unreadable list must not hide what the others say.
    const text = await files.read(file).catch(() => '');
    for (const framework of FRAMEWORKS) {
      const version = requiredVersion(text, framework);
      if (version !== undefined && !found.has(framework)) found.set(framework, { framework, version, file });
    }
  }
  return [...found.values()];
}

/** What the app's folder requires, then the folder above it. */
export const requirementsAround = async (files: Files, dir: string): Promise<Requirement[]> => [
  ...(await readRequirements(files, dir)),
  ...(dir === '.' ? [] : await readRequirements(files, posix.dirname(dir))),
];

/** The major version that an installer would pick: 3 for `==3.1.13` or `>=2.2,<4`, and Infinity with no upper bound. */
export function newestMajor(version: string): number {
  const bounds = [...version.matchAll(/([=~<>!^]*)\s*(\d+)([\w.*]*)/g)].map(([, operator = '', major, rest = '']) => {
    if (/[>!]/.test(operator)) return Infinity;
    return Number(major) - (operator === '<' && /^[.0]*$/.test(rest) ? 1 : 0);
  });
  return Math.min(...bounds);
}

const BOUND = String.raw`[=~<>!]=?=?\s*\d[\w.*]*`;

/** Every format spells a requirement as a line or a quoted item, or as a `name = "version"` key. */
function requiredVersion(text: string, name: string): string | undefined {
  const code = text.replace(/(^|\s)#.*$/gm, '').replace(/^\s*(keywords|name|description)\s*=\s*(\[[^\]]*\]|.*)/gm, '');
  const asKey = new RegExp(String.raw`^[ \t]*"?${name}"?\s*=\s*(?:\{.*?version\s*=\s*)?["']([^"']*)`, 'im').exec(code);
  if (asKey) return asKey[1] === '*' ? '' : asKey[1];
  const asItem = new RegExp(
    String.raw`(?:^[ \t]*|["'])${name}(?:\[[^\]]*\])?[ (]*(${BOUND}(?:\s*,\s*${BOUND})*)?\)?[ \t]*(?:$|["';@\\])`,
    'im',
  ).exec(code);
  return asItem ? (asItem[1] ?? '') : undefined;
}
