import { Counter, collectDefaultMetrics, Gauge, Histogram, Registry } from 'prom-client';
import type { Pool } from '../session/pool.ts';

export function createMetrics(pool: Pool) {
  const registry = new Registry();
  const registers = [registry];
  collectDefaultMetrics({ register: registry });
  const requests = new Counter({
    name: 'webscope_requests_total',
    help: 'HTTP requests',
    labelNames: ['route', 'status'],
    registers,
  });
  const durations = new Histogram({
    name: 'webscope_request_duration_seconds',
    help: 'Time to answer',
    labelNames: ['route'],
    registers,
  });
  new Gauge({
    name: 'webscope_sessions',
    help: 'Open sessions',
    registers,
    collect() {
      this.set(pool.size);
    },
  });
  return {
    registry,
    observe(route: string, status: number, ms: number): void {
      requests.inc({ route, status });
      durations.observe({ route }, ms / 1000);
    },
  };
}
