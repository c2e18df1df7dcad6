import type { Call, Context, Gap, Screen, Stated } from 'webscope/plugin';
import { type App, screensOf, scriptsOf, unreadFiles } from 'webscope/script';
import { outlineApp, readApp, readFiles, startApp } from './app.ts';
import { vueCalls } from './calls.ts';
import { filesInvolved } from './involved.ts';

interface Found {
  screen: { facts: Screen[]; gaps: Gap[] };
  call: { facts: Call[]; gaps: Gap[] };
}

export async function screens(context: Context, only?: string[]): Promise<Stated<Screen>> {
  if (only?.length === 0) return screensOf(await readFiles(context, await context.cached(outlineApp), new Set()));
  return only ? (await factsAbout(context, only)).screen : screensOf(await context.cached(readApp));
}

export async function calls(context: Context, only?: string[]): Promise<Stated<Call>> {
  return only ? (await factsAbout(context, only)).call : context.cached(allCalls);
}

/** Kept, since finding them runs what nothing has called, and a second run would find that called. */
const allCalls = async (context: Context) => vueCalls(await context.cached(readApp));

const readersByScreens = () => new Map<string, (context: Context) => Promise<Found>>();

async function factsAbout(context: Context, only: string[]): Promise<Found> {
  const readers = await context.cached(readersByScreens);
  const reader = readers.get(only.join('\n')) ?? ((inner: Context) => readScreens(inner, only));
  readers.set(only.join('\n'), reader);
  return context.cached(reader);
}

/** Each reading has a new machine, so none depends on an earlier one. */
async function readScreens(context: Context, only: string[]): Promise<Found> {
  const files = await filesInvolved(context, only);
  if (files) {
    const app = await readSome(context, files);
    const found = about(only, { screen: screensOf(app, only), call: vueCalls(app) });
    // Code that seems unused, and has no address by itself, may get one from a screen that was not read.
    if (!found.call.gaps.some(({ screens }) => screens?.length === 0)) return found;
  }
  return about(only, { screen: screensOf(await context.cached(readApp), only), call: await context.cached(allCalls) });
}

function about(only: string[], { screen, call }: Found): Found {
  const own = call.facts.filter(({ screens }) => screens.some((file) => only.includes(file)));
  const parts = screen.facts.flatMap(({ parts = [] }) => parts);
  const near = new Set([...only, ...parts, ...own.flatMap(({ file, layout }) => (layout ? [] : file))]);
  const isNear = ({ file, screens, within }: Gap) =>
    within || (screens?.length ? screens : [file]).some((one) => near.has(one));
  return {
    screen: { facts: screen.facts, gaps: screen.gaps.filter(isNear) },
    call: { facts: own, gaps: call.gaps.filter(isNear) },
  };
}

/** It has the syntax errors of what it shows, imports or ran: to know the others' would be to parse them. */
async function readSome(context: Context, files: Set<string>): Promise<App> {
  const app = await readFiles(context, await startApp(context), files);
  const { project, pages } = app;
  const views = pages.flatMap((page) => [...page.views, ...page.layoutViews]);
  const met = new Set([...scriptsOf(app, views), ...project.machine.modules.keys()]);
  return { ...app, gaps: [...unreadFiles(project, met), ...app.gaps] };
}
