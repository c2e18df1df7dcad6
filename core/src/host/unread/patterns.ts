import type { Gap, Route } from '../../api/facts/index.ts';
import { withoutGroups } from '../matching/optional-groups.ts';
import { parseDomain, parsePath } from '../matching/pattern.ts';
import { mayHoldPattern } from '../matching/spellings.ts';

const hasPattern = ({ path, domain = '', constraints = {} }: Route): boolean =>
  Object.keys(constraints).length > 0 || mayHoldPattern(path + domain);

/** The routes that are matched more loosely than their framework would. */
export const unreadPatterns = (routes: Route[]): Gap[] =>
  routes
    .filter(hasPattern)
    .flatMap(({ path, domain = '', constraints, file, line }) =>
      [...parsePath(withoutGroups(path).at(-1) ?? path, constraints), ...parseDomain(domain, constraints)].flatMap(
        (token) =>
          typeof token !== 'string' && token.unread
            ? { file, line, reason: `the pattern ${token.unread} cannot be read, so ${path} is taken to fit any value` }
            : [],
      ),
    );
