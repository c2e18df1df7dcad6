import { expect, test } from 'vitest';
import { routesSeen } from '../src/graph/traffic.ts';

test('a request counts for the one action that its operation names', async () => {
  const routes = ['Orders\\EditOrder@save', 'Orders\\EditOrder@cancel', 'Orders\\Form@save', 'Users\\Form@save'].map(
    (path) => ({ method: 'ACTION', path, handler: path, file: 'a.php', line: 1 }),
  );
  const requests = ['edit-order.save', 'form.save'].map((operation) => ({
    method: 'POST',
    url: 'http://localhost/livewire/update',
    status: 200,
    operation,
  }));
  const seen = await routesSeen({ traffic: () => requests, project: { origins: [] } }, routes);
  expect([...seen.keys()]).toEqual([routes[0]]);
});
