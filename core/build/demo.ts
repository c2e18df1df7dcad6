import { showCode } from './demo/code.ts';
import { showScreen } from './demo/screen.ts';

await showCode();
await showScreen();
