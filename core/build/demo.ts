import { showCode } from './demo/code.ts';
import { showDatabase } from './demo/database.ts';
import { showScreen } from './demo/screen.ts';

await showCode();
await showDatabase();
await showScreen();
