// A script of its own, ten times the size of the page script, which only an audit loads.
import { keepAxe } from './axe-slot.ts';

declare const require: (name: 'axe-core') => typeof import('axe-core');

// Through a snippet this runs among the app's scripts, which may have an axe of their own.
const page = window as { axe?: unknown };
const before = page.axe;
keepAxe(require('axe-core'));
if (before === undefined) delete page.axe;
else page.axe = before;
