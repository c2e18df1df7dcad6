// Where a Python app says that it is in production. Booting it and its probe both go by this.
import { posix } from 'node:path';
import { PRODUCTION } from 'webscope/plugin';

export const MODE_VARIABLE =
  /^(((APP|FLASK|FASTAPI|DJANGO|PYTHON)_)?ENV(IRONMENT)?|FLASK_CONFIG|DJANGO_(SETTINGS_MODULE|CONFIGURATION))$/;

/** For the code that runs inside the app. */
export const PRODUCTION_RULE = { production: PRODUCTION.source, modeVariable: MODE_VARIABLE.source };

export const environmentFiles = (dir: string): string[] =>
  [...new Set(['.', dir])].flatMap((folder) => ['.env', '.flaskenv'].map((name) => posix.join(folder, name)));
