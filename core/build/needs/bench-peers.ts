import { installNodePackages, type Need } from '../system.ts';

export default { purposes: ['bench'], provide: () => installNodePackages('core/bench') } satisfies Need;
