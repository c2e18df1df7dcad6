import { worstOf } from '../../api/answers.ts';
import { messageOf } from '../../api/errors.ts';
import { validate } from '../../config/validate.ts';
import type { Driver } from '../actions/driver.ts';
import { type Role, roleSchema } from '../actions/session/roles.ts';
import { quote } from '../actions/wording.ts';
import { Ledger, recordsIn } from '../checks/ledger.ts';
import type { SweepOptions } from './action.ts';
import { checkAccess, checkList } from './check-list.ts';
import type { ScreenFlows } from './screen-flows.ts';
import { screenKey } from './screen-key.ts';
import type { Opened } from './survey.ts';

/** The part of a sweep that writes. */
export class ListChecks {
  readonly leftBehind: string[] = [];
  readonly leftEarlier: string[] = [];

  constructor(
    private readonly driver: Driver,
    private readonly options: SweepOptions,
    private readonly flows: ScreenFlows,
    private readonly role: Role | undefined,
    readonly isVerified: boolean,
  ) {}

  async run(screens: Opened[]): Promise<void> {
    const { driver, flows } = this;
    const ledger = new Ledger(driver);
    const before = ledger.entries();
    const { earlier } = ledger.close();
    if (earlier) this.leftEarlier.push(earlier);
    const lists = screens.filter(({ isList }) => isList);
    for (const [index, screen] of lists.entries()) {
      const started = performance.now();
      const doubt = (line: string) =>
        Object.assign(screen, { verdict: worstOf([screen.verdict, 'UNSURE']), lines: [...screen.lines, line] });
      // Each further sweep would leave one more.
      const stuck = before.find(({ noted }) => noted.isListed && screenKey(noted.place) === screen.key);
      if (driver.call.isStopping) doubt('not checked, since the sweep was stopped');
      else if (stuck) doubt(`nothing created, since ${quote(stuck.noted.marker)} is still there. purge it first`);
      else {
        driver.call.progress(`list ${index + 1} of ${lists.length}: ${screen.address}`);
        await this.#check(screen).catch((error) => doubt(messageOf(error)));
      }
      screen.seconds += (performance.now() - started) / 1000;
    }
    for (const screen of screens)
      if (!screen.isList && screen.verdict === 'PASS' && screen.opening)
        screen.flow = flows.keep(screen.key, screen.opening);
    const added = ledger.entries().filter(({ file }) => !before.some((entry) => entry.file === file));
    for (const noted of recordsIn(added))
      this.leftBehind.push(
        `${quote(noted.marker)} at ${driver.tabs.scope.shorten(noted.place)}${noted.isListed ? '' : ' (if it was stored)'}`,
      );
  }

  async #check(screen: Opened): Promise<void> {
    const { driver, flows } = this;
    const hints = flows.hints.get(screen.key);
    const { plan, options } = hints?.read() ?? { plan: {}, options: [] };
    const as =
      this.options.as ?? (hints?.as ? validate(roleSchema, hints.as, `Wrong "as" in ${hints.flow}`) : this.role);
    const target = { ...plan, url: hints?.url ?? screen.url, ...(as && { as }) };
    const crud = await checkList(driver, this.isVerified ? ['verify', ...options, 'crud', target] : ['crud', target]);
    const hasRoles = Object.keys(driver.call.host.settings.manifest.project.logins).length > 1;
    // Each further record would change those rows again.
    const isRepeatable = !crud.stillChanged;
    const checksAccess = hasRoles && isRepeatable && crud.verdict === 'PASS' && !driver.call.isStopping;
    if (checksAccess) driver.call.progress(`access on ${screen.address}`);
    const { recorded, ...checked } = checksAccess
      ? await checkAccess(driver, crud, { ...target, deny: flows.denials.get(screen.key) })
      : crud;
    // A page that was blank with its writes held has now been seen whole.
    const opening =
      screen.verdict === 'FAIL'
        ? { verdict: screen.verdict, lines: [...screen.lines, ...checked.lines], picture: screen.picture }
        : {};
    Object.assign(screen, checked, opening, { flow: hints?.flow });
    if (recorded && isRepeatable && screen.verdict !== 'FAIL') screen.flow = flows.keep(screen.key, recorded);
  }
}
