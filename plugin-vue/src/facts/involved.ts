import type { Context } from 'webscope/plugin';
import { type App, creditsOf, resolveRequest, type Source } from 'webscope/script';
import { setsUpLater } from '../project/boot.ts';
import type { VueProject } from '../project/load.ts';
import { PROVIDES } from '../project/users.ts';
import { readFiles, startApp } from './app.ts';
import { readUsage, type Usage } from './usage.ts';

/** So many are quick to read again. */
const FEW_PAGES = 10;

/**
 * The files to read so that these screens come out as in the whole app; undefined when that takes all of it. Other screens
 * count where they show a component that sends a request here: that decides whether it is the layout's, and whether its
 * condition is told. They also count where they provide or set up something.
 */
export async function filesInvolved(context: Context, screens: string[]): Promise<Set<string> | undefined> {
  const usage = await context.cached(readUsage);
  const started = await startApp(context);
  const app = await readFiles(context, started, new Set(screens));
  const credits = app.pages
    .filter(({ file }) => screens.includes(file))
    .flatMap((page) => creditsOf(page, new Set()).filter(({ request }) => resolveRequest(app, request, page)));
  const showing = usage.withUsers([...screens, ...credits.map(({ by }) => by)]);
  const settingUp = usage.withUsers(filesSettingUp(app, usage));
  if (!showing || !settingUp || [...settingUp].some((file) => usage.isLayout(file))) return undefined;
  const files = new Set([...showing, ...settingUp, ...credits.map(({ request }) => request.file)]);
  // The whole app is read once for all questions, which pays when each would need most of it.
  const { length } = started.pages.filter(({ file }) => files.has(file));
  return length > Math.max(FEW_PAGES, started.pages.length / 2) ? undefined : files;
}

/** A statement outside any function that changes an object, as `http.defaults.baseURL = …` does. Not a ref's value. */
const CHANGES_OBJECT =
  /^(?:\S[^\n]{0,200};\s*|<script[^>]*>)?(?:[\w$]+(?:\.[\w$]+|\[[^\]\n]*\])+(?<!\.value)\s*=(?!=)|Object\.assign\()/m;

/** What a file provides, registers or changes holds for all that are read after it. */
function filesSettingUp({ project }: App<VueProject>, usage: Usage): string[] {
  const sources = [...project.machine.world.sources.values()];
  const keys = [...project.registry.injected];
  const naming = sources.filter(({ text }) => keys.some((key) => text.includes(key)));
  // A key may be a constant of another file.
  const knowing = new Set(naming.flatMap(({ file, isComponent }) => (isComponent ? file : [...usage.nearest(file)])));
  const provides = ({ file, text }: Source) => knowing.has(file) && PROVIDES.test(text);
  return sources
    .filter((source) => setsUpLater(source) || provides(source) || CHANGES_OBJECT.test(source.text))
    .flatMap(({ file }) => (usage.runsFirst(file) ? [] : file));
}
