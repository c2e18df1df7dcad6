import { existsSync, readFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { resolve } from 'node:path';
import type { Target } from './parameters.ts';

const FILES = ['sslrootcert', 'sslcert', 'sslkey'] as const;

export interface Tls {
  options: { rejectUnauthorized: boolean; ca?: string; cert?: string; key?: string };
  checksName: boolean;
}

/** A relative path starts at the project's root, or beside Prisma's schema. */
export function withCertificatePaths(target: Target, root: string): Target {
  const parameters = { ...target.parameters };
  for (const name of FILES) {
    const path = parameters[name]?.replace(/^~(?=\/)/, homedir);
    if (!path || path === 'system') continue;
    parameters[name] = [resolve(root, path), resolve(root, 'prisma', path)].find(existsSync) ?? resolve(root, path);
  }
  return { ...target, parameters };
}

/** The ways to connect that `sslmode` allows, in the order in which libpq tries them. `undefined` is in the clear. */
export function tlsAttempts({ engine, socket, parameters = {} }: Target): (Tls | undefined)[] {
  const isSystem = parameters.sslrootcert === 'system';
  const hasRoot = parameters.sslrootcert !== undefined && !isSystem;
  // To MySQL's clients, naming a root asks for the check.
  const mode =
    parameters.sslmode ?? (isSystem ? 'verify-full' : hasRoot && engine === 'mysql' ? 'verify-ca' : 'prefer');
  const isOptional = mode === 'allow' || mode === 'prefer';
  if (mode === 'disable' || engine === 'sqlite' || (socket && (isOptional || engine === 'postgres')))
    return [undefined];
  // Anyone can get a certificate from a public authority, so only its name proves anything.
  if (mode === 'verify-ca' && !hasRoot) throw new Error('sslmode verify-ca needs a file in sslrootcert');
  const read = (name: (typeof FILES)[number]) => {
    const path = parameters[name];
    if (path && !existsSync(path)) throw new Error(`its ${name}, ${path}, does not exist`);
    return path && readFileSync(path, 'utf8');
  };
  const checksName = mode === 'verify-full' || (isSystem && !isOptional);
  const ca = hasRoot && !isOptional ? read('sslrootcert') : undefined;
  const rejectUnauthorized = checksName || ca !== undefined;
  const tls = { checksName, options: { rejectUnauthorized, ca, cert: read('sslcert'), key: read('sslkey') } };
  return mode === 'allow' ? [undefined, tls] : mode === 'prefer' ? [tls, undefined] : [tls];
}
