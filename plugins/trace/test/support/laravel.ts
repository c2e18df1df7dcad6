import { cpSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';

export const PLANTED = 'app/Planted.php';
export const MIGRATION = 'database/migrations/2030_01_01_000000_add_source.php';
export const JOBS_TABLE =
  'CREATE TABLE jobs (id integer PRIMARY KEY, queue, payload, attempts, reserved_at, available_at, created_at)';

/** Adds the switchable bugs, and a copy of a view in which `line` follows `after`. */
export function plantInLaravel(root, { view, after, line }) {
  cpSync('fixtures/planted/laravel/Planted.php', join(root, PLANTED));
  cpSync('fixtures/planted/laravel/2030_01_01_000000_add_source.php', join(root, MIGRATION));
  writeFileSync(join(root, 'bootstrap/providers.php'), '<?php return [App\\Planted::class];');
  writeFileSync(join(root, 'planted'), '');
  const copy = join(root, 'planted-views', view);
  mkdirSync(dirname(copy), { recursive: true });
  writeFileSync(
    copy,
    readFileSync(join(root, 'resources/views', view), 'utf8').replace(after, () => `${after}\n${line}`),
  );
}
