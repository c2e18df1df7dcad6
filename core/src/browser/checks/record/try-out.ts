import type { Driver } from '../../actions/driver.ts';
import { Guard } from '../../actions/guard.ts';
import { press } from '../../actions/press.ts';
import type { Control } from '../../page/protocol.ts';
import { mentions } from '../../page/vocabulary/index.ts';
import type { OwnRecord } from './own-record.ts';

export type Purpose = 'edit' | 'delete' | 'more';

/**
 * Learns what a button with no name does, by pressing it with every write held. It is no step of the check, so no flow
 * records it. The caller loads the list again.
 */
export function tryOut(driver: Driver, control: Control, record: OwnRecord): Promise<Purpose | undefined> {
  const guard = new Guard(driver, ({ isWrite }) => isWrite);
  const attempt = async () => {
    const { native, popup } = (await press(driver, control)).effect;
    if (native) await press(driver, 'Cancel');
    const screen = await driver.page.snapshot(0);
    if (!native && record.isInForm(screen)) return 'edit';
    const { dialog, text, controls } = screen;
    const question = dialog ? [dialog.title, text, ...controls.map(({ name }) => name)] : [];
    const isMenu = popup.length > 0 && !popup.some((line) => /[?？]/.test(line));
    if (isMenu) return 'more';
    return mentions([native?.message, ...question, ...popup, ...guard.held].join(' '), 'delete') ? 'delete' : undefined;
  };
  return driver.unwrapped(() => guard.during(attempt));
}
