export { CLI, connect } from '../../build/mcp-client.ts';
export { cli } from './cli.ts';
export { tempProject, writeFiles } from './temp-project.ts';
