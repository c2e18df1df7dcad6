import { showCode } from './demo/code.ts';
import { showDatabase } from './demo/database.ts';
import { showScreen } from './demo/screen.ts';
import { showTrace } from './demo/trace.ts';

await showCode();
await showDatabase();
await showTrace();
await showScreen();
