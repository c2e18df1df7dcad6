import { execSync } from 'node:child_process';

/** Many tests start what is in dist/, so every run builds it first, however vitest was started. */
export default function setup(project) {
  const build = () => void execSync('npm run --silent build && npm run --silent build:types', { stdio: 'inherit' });
  build();
  project.onTestsRerun(build);
}
