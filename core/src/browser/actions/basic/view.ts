import { z } from 'zod';
import { count } from '../../../api/answers.ts';
import { CHARACTERS_PER_TOKEN } from '../../../host/answer.ts';
import { asImages, takePictures } from '../../chrome/cdp/screenshot.ts';
import { DEFAULT_COLS, readGrid } from '../../grid/grid.ts';
import { linesBelow, textIn, windowAt } from '../../grid/window.ts';
import { defineAction } from '../action.ts';
import { words } from '../arguments.ts';
import { addressOf } from '../report.ts';
import { locate } from '../target.ts';

const ROOM_FOR_NOTES = 300;

export const view = defineAction({
  description: 'The page as a text grid that keeps its layout; a ref such as "[12]" is then a target',
  usage: '[from line?]',
  args: z.tuple([z.coerce.number().int().min(0).optional()]),
  async run(driver, [from = 0]) {
    const { page, call } = driver;
    const grid = await readGrid(page, DEFAULT_COLS);
    const window = windowAt(
      grid,
      from,
      call.host.settings.manifest.token_limit * CHARACTERS_PER_TOKEN - ROOM_FOR_NOTES,
    );
    const below = linesBelow(grid, window);
    return [
      `${addressOf(driver, page.url)}: ${count(grid.controls.size, 'ref')}${grid.modal ? ', in a dialog' : ''}`,
      textIn(grid, window),
      ...(below > 0 ? [`[${count(below, 'more line')}: view [${window.end}] continues]`] : []),
    ].join('\n');
  },
});

export const screenshot = defineAction({
  description: 'A PNG of the view, of the whole "page", or of a target',
  usage: '["page" or target?]',
  args: z.tuple([words.optional()]),
  async run(driver, [target]) {
    const { page } = driver;
    const tab = await (await driver.browser()).attach(await driver.chosenTab());
    const subject = target === undefined ? 'view' : target === 'page' ? target : await locate(page, target);
    await driver.checkAddress(page.url);
    const pictures = await takePictures(tab, page, subject);
    const rest = pictures.leftOut > 0 ? `; the last ${pictures.leftOut} px are left out` : '';
    return {
      text: `${count(pictures.tiles.length, 'picture')} of ${addressOf(driver, page.url)}${rest}`,
      images: asImages(pictures),
    };
  },
});
