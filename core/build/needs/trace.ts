import { existsSync, readdirSync } from 'node:fs';
import { hasProgram, installDebianPackages, installNodePackages, type Need } from '../system.ts';

const hasServer = (name: string) =>
  hasProgram(name) || (existsSync('/usr/sbin') && readdirSync('/usr/sbin').some((file) => file.startsWith(name)));

/** The OpenTelemetry SDK, and the servers and the Filament app that the probes are tested under. */
export default {
  purposes: ['test', 'demo'],
  async provide(purpose) {
    installNodePackages('fixtures/express-otel');
    if (purpose === 'demo') return;
    const missing = ['nginx', 'php-fpm'].filter((name) => !hasServer(name));
    if (missing.length > 0) installDebianPackages(missing);
    await (await import('../../bench/field/apps/filament.ts')).installFilament();
  },
} satisfies Need;
