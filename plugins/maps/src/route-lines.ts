import { at, type Route } from 'webscope/plugin';
import { unique } from './lists.ts';

export const endpointName = ({ method, path }: Route): string => `${method} ${path}`;

/** `GET /api/invoices InvoiceController@index app/InvoiceController.php:12` */
export function routeLine(route: Route, where = at(route)): string {
  // A handler that is a whole file, or an action, is named once.
  const handler = route.handler !== route.file && route.handler !== route.path && route.handler;
  return [endpointName(route), handler, where, route.domain && `domain=${route.domain}`, route.assumed && '(assumed)']
    .filter(Boolean)
    .join(' ');
}

export const assumptionLines = (facts: { assumed?: string }[]): string[] =>
  unique(facts.flatMap(({ assumed }) => assumed ?? [])).map((assumed) => `assumed: ${assumed}`);
