// The package's own entry would bundle its development build too.
declare module '@vue/compiler-core/dist/compiler-core.cjs.prod.js' {
  export { baseParse, NodeTypes } from '@vue/compiler-core';
}
