/** The files of a project whose one pack states these facts. */
export const packStating = (facts, project = {}) => ({
  'webscope.json': { plugins: ['./pack.js'], project },
  'pack.js': `const facts = ${JSON.stringify(facts)};
    export default { name: 'pack', apiVersion: 1, facts: Object.fromEntries(Object.entries(facts).map(([kind, list]) => [kind, () => list])) };`,
});
