import type { Location } from 'webscope/plugin';
import type { Request } from 'webscope/script';
import type { Finding, FormField, Page, Target } from '../site/page.ts';
import type { FileRoute, Site } from '../site/site.ts';
import { targetFrom } from './addresses.ts';

/** Where on a page something is found. */
export interface Position {
  /** `inert`: a framework component with no `client:` directive, whose handlers never run. */
  side: 'server' | 'browser' | 'inert';
  /** The files of the components being rendered, outermost first. */
  components: string[];
  form?: FormField[];
  /** Renders the children that the current component was given. */
  slot?(form?: FormField[]): void;
}

/** What is found on one page, each thing once for the page and once for each component at its top. */
export class Findings {
  readonly page: Page;
  readonly #known = new Set<string>();

  constructor(
    private readonly site: Site,
    route: FileRoute,
  ) {
    this.page = { ...route, onDemand: site.config.onDemand, layouts: [], findings: [], gaps: [] };
  }

  add(finding: Finding, { components: [within] }: Position): void {
    const key = `${finding.kind} ${finding.file} ${finding.line} ${within} ${detailsOf(finding)}`;
    if (this.#known.has(key)) return;
    this.#known.add(key);
    this.page.findings.push({ ...finding, within });
  }

  addRequests(requests: Request[], at: Position): void {
    for (const sent of at.side === 'inert' ? [] : requests) {
      const request = this.#targetOf(sent);
      const { file, line, via } = sent;
      if (request) this.add({ kind: 'request', request, inBrowser: at.side === 'browser', via, file, line }, at);
    }
  }

  /** Gives the list that its fields go into. One component may render several forms, which differ only in those. */
  addForm(place: Location, requests: Request[], { components: [within] }: Position): FormField[] {
    const fields: FormField[] = [];
    const targets = requests.flatMap((request) => this.#targetOf(request) ?? []);
    for (const request of targets.length > 0 ? targets : [undefined])
      this.page.findings.push({ kind: 'form', request, fields, ...place, within });
    return fields;
  }

  #targetOf(request: Request): Target | undefined {
    const { page } = this;
    const target = targetFrom(this.site, page.path, request);
    if (!target || !('reason' in target)) return target;
    page.gaps.push({ ...target, screens: [page.file] });
    return undefined;
  }
}

/** What tells findings of one kind at one place apart. */
function detailsOf(finding: Finding): string {
  if (finding.kind === 'request') return `${finding.inBrowser} ${Object.entries(finding.request)}`;
  if (finding.kind === 'island') return `${finding.name} ${finding.directive} ${finding.source}`;
  return finding.kind === 'collection' ? finding.name : '';
}
