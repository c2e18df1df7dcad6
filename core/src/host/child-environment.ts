import { secretsOfEnvironment } from '../api/secrets/mask.ts';
import { SPANISH_VARIABLES } from '../config/spanish.ts';
import type { Host } from './host.ts';

const BASICS = ['HOME', 'LANG', 'LC_ALL', 'PATH', 'TMPDIR'];
const WINDOWS_BASICS = ['APPDATA', 'COMSPEC', 'LOCALAPPDATA', 'PATHEXT', 'SYSTEMROOT', 'TEMP', 'TMP', 'USERPROFILE'];

/** A child's whole environment. The secrets in it are masked in every answer from here on. */
export function childEnvironment(host: Host, added: Record<string, string> = {}): Record<string, string> {
  const { root, manifest, manifestPath = '', env, spanish } = host.settings;
  const pick = (names: string[]): Record<string, string> =>
    Object.fromEntries(names.flatMap((name) => (env[name] === undefined ? [] : [[name, env[name]]])));
  const passed = { ...pick(manifest.allowed_env), ...added };
  for (const secret of secretsOfEnvironment(passed)) host.secrets.add(secret);
  const basics = pick(process.platform === 'win32' ? [...BASICS, ...WINDOWS_BASICS] : BASICS);
  const { WEBSCOPE_ROOT: raiz, WEBSCOPE_MANIFEST: manifiesto } = SPANISH_VARIABLES;
  const inSpanish: Record<string, string> = spanish ? { [raiz]: root, [manifiesto]: manifestPath } : {};
  return { ...basics, ...passed, WEBSCOPE_ROOT: root, WEBSCOPE_MANIFEST: manifestPath, ...inSpanish };
}
