import type { Options, PublicExplorer } from 'cosmiconfig';

// cosmiconfig ships this class without its type. It is bundled at a locked version, so it cannot move under us.
declare module 'cosmiconfig/dist/Explorer.js' {
  export const Explorer: new (
    options: Partial<Options> & { moduleName: string; metaConfigFilePath: null },
  ) => PublicExplorer;
}
