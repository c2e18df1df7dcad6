import { installNodePackages, type Need } from '../system.ts';

export default { purposes: ['test', 'bench'], provide: () => installNodePackages('fixtures/astro') } satisfies Need;
