/** A file as text, for esbuild and vitest alike. */
declare module '*?raw' {
  const text: string;
  export default text;
}
