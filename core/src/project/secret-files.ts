const SECRET_NAME = /^(\.env(\..*)?|.*\.(pem|key|p12)|id_(rsa|ed25519).*|auth\.json|\.npmrc)$/s;

const SOURCE_CODE = /\.(php|[cm]?[jt]sx?|vue|astro|svelte|html|py|go|rs|java|kt|cs|rb|s?css)$/;

/** Whether a path, relative to the root, is one that no answer may show. */
export function isSecretFile(path: string): boolean {
  // Windows and macOS open these names in any letter case.
  const folded = path.toLowerCase();
  const segments = folded.split('/');
  if (segments.includes('.git')) return true;
  if (folded.endsWith('.example')) return false;
  if (SECRET_NAME.test(segments.at(-1) ?? '')) return true;
  return segments.some((segment) => segment.startsWith('credentials')) && !SOURCE_CODE.test(folded);
}
