import { describeConnection } from '../connection/address.ts';
import type { Target } from '../connection/parameters.ts';
import { type Tls, tlsAttempts } from '../connection/tls.ts';
import type { Session } from './session.ts';

type Open = (target: Target, tls?: Tls) => Promise<Session>;

const DRIVERS: Record<Target['engine'], () => Promise<Open>> = {
  postgres: async () => (await import('./postgres.ts')).openPostgres,
  mysql: async () => (await import('./mysql.ts')).openMysql,
  sqlite: async () => (await import('./sqlite.ts')).openSqlite,
};

const UNKNOWN_HOST = 'the host name is unknown';
const UNREACHABLE = new Map([
  ['ECONNREFUSED', 'nothing listens there'],
  ['ENOTFOUND', UNKNOWN_HOST],
  ['EAI_AGAIN', UNKNOWN_HOST],
  ['ETIMEDOUT', 'it does not answer'],
  ['timeout expired', 'it does not answer'],
  ['ENOENT', 'the socket does not exist'],
]);
const HAS_NO_TLS = /does not support (SSL|secure connection)/;

const whyUnreachable = ({ code, message }: NodeJS.ErrnoException) => UNREACHABLE.get(code ?? message);

export class CannotOpen extends Error {
  readonly isUnreachable: boolean;
  readonly isUnknownHost: boolean;

  constructor(target: Target, failures: Error[]) {
    const reasons = failures.map((failure) => whyUnreachable(failure) ?? failure.message);
    const telling = reasons.length > 1 ? reasons.filter((reason) => !HAS_NO_TLS.test(reason)) : reasons;
    super(`Cannot open ${describeConnection(target)}: ${[...new Set(telling)].join('; ').trim()}.`);
    this.isUnreachable = failures.some(whyUnreachable);
    this.isUnknownHost = reasons.includes(UNKNOWN_HOST);
  }
}

export async function openSession(target: Target): Promise<Session> {
  const open = await DRIVERS[target.engine]();
  const failures: Error[] = [];
  try {
    for (const tls of tlsAttempts(target)) {
      const session = await open(target, tls).catch((error: Error) => {
        if (whyUnreachable(error)) throw error;
        failures.push(error);
      });
      if (session) return session;
    }
  } catch (error) {
    failures.push(error as Error);
  }
  throw new CannotOpen(target, failures);
}
