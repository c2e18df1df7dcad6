import { version } from '../../src/config/package.ts';

export const SUMMARY = "Short, right answers for coding agents about a web app's code, database and live screen";

/** server.json for the MCP registry. It offers the bundles of a GitHub release, since the package is not on npm. */
export const registryEntry = (bundles: { file: string; sha256: string }[], repository?: string) => ({
  $schema: 'https://static.modelcontextprotocol.io/schemas/2025-12-11/server.schema.json',
  name: repository ? `io.github.${repository.split('/')[0]}/webscope` : 'localhost/webscope',
  title: 'Webscope',
  description: SUMMARY,
  version,
  ...(repository && { repository: { url: `https://github.com/${repository}`, source: 'github' } }),
  packages: bundles.map(({ file, sha256 }) => ({
    registryType: 'mcpb',
    identifier: repository ? `https://github.com/${repository}/releases/download/v${version}/${file}` : file,
    fileSha256: sha256,
    transport: { type: 'stdio' },
  })),
});
