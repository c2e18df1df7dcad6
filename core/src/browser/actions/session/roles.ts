import { z } from 'zod';
import type { Credentials } from '../../../api/context.ts';
import { unknownName } from '../../../api/nearest.ts';
import { credentialsSchema } from '../../../config/schema.ts';
import type { Host } from '../../../host/host.ts';
import { json } from '../arguments.ts';

/** What `as` takes: the name of a role in `project.logins`, or a user and a password. */
export const roleSchema = json(
  z.union([z.string(), credentialsSchema], { error: 'expected a role\'s name, or {"user": …, "password": …}' }),
);

export type Role = z.output<typeof roleSchema>;

export const nameOfRole = (role: Role): string => (typeof role === 'string' ? role : role.user);

/** Equal for roles that share a session. */
export const keyOfRole = (role: Role): string =>
  JSON.stringify(typeof role === 'string' ? role : [role.user, role.password]);

/** A role's steps, or its credentials with their `env:NAME` filled in. The password is a secret from here on. */
export function loginOf({ settings, secrets }: Host, role: Role): unknown[][] | Credentials {
  const { project, allowed_env } = settings.manifest;
  const { logins } = project;
  const login = typeof role !== 'string' ? role : Object.hasOwn(logins, role) ? logins[role] : undefined;
  if (!login) {
    const unknown = unknownName('role', nameOfRole(role), Object.keys(logins));
    throw new Error(`${unknown} Give {"user": …, "password": …} as the role, here or in project.logins.`);
  }
  if (Array.isArray(login)) return login;
  const valueFor = (text: string) => {
    const name = /^env:(\w+)$/.exec(text)?.[1];
    if (!name) return text;
    if (!allowed_env.includes(name)) throw new Error(`env:${name} needs ${name} in the manifest's allowed_env.`);
    const value = settings.env[name];
    if (!value) throw new Error(`env:${name} is not set in the server's environment.`);
    return value;
  };
  const password = valueFor(login.password);
  secrets.add(password);
  return { user: valueFor(login.user), password };
}
