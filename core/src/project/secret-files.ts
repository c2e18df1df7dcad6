/** Files that exist to hold secrets, by their own name. In any other file a secret is masked where it stands. */
const SECRET_NAMES = [
  /^\.env([._~ -].*)?$|\.env(\.(local|dev|development|prod|production|staging|test|bak|backup|old))?$|^\.(envrc|flaskenv|dev\.vars(\..*)?)$/s,
  /\.(pem|key|p8|p12|pfx|ppk|jks|keystore|kdbx|keytab|ovpn)$|^id_(rsa|dsa|ecdsa|ed25519)|^ssh_host_.*_key$|\.decrypt\.private\.php$/,
  /^[._](npmrc|pypirc|netrc|pgpass|my\.cnf|mylogin\.cnf|git-credentials|htpasswd|s3cfg|boto|dockercfg|vault[-_]?(token|pass.*))$/,
  /(^|[._-])passwd(\.(txt|local|bak|db))?$|^(passwords|userlist)\.txt$/,
  /^(auth\.json|kubeconfig|htpasswd|pgpass\.conf|cookies\.txt|client_secret.*\.json)$|\.tfstate(\.backup)?$|\.tfvars(\.json)?$|\.har$/,
  /^\.?secrets?(\.[\w-]+)?\.(toml|ya?ml|json|ini|txt|properties)$|^\.secrets?$|\.secrets?$|^\.\w+_history$/,
];
const SECRET_NAME = new RegExp(SECRET_NAMES.map(({ source }) => source).join('|'), 's');
/** The same by their folder. Laravel's cached configuration is its .env, filled in. */
const SECRET_PLACES =
  /(^|\/)(\.git|\.ssh|\.gnupg|\.aws|\.kube)(\/|$)|(^|\/)(\.docker\/config\.json$|\.bundle\/config$|bootstrap\/cache\/config\.php$|storage\/framework\/sessions\/\w|playwright\/\.auth\/)/;
const EXAMPLE = /[._-](example|sample|template|dist)$|(^|[/._-])(example|sample)\.env$|\.env\.example[^/]*$/;
/** Translations are filed by subject: `locales/en/auth.json` is the wording of the sign-in screen. */
const TRANSLATION = /(^|\/)(lang|locales?|i18n|translations|messages)\/[a-z]{2}([_-]\w+)?\/(\w+\/)*\w+\.(json|ya?ml)$/;
const MAYBE_SECRET = /(^|\/)(credentials|\.?secrets\/)/;
/** A manual's page on the subject. Notes of that name elsewhere may be the real thing. */
const MANUAL = /(^|\/)(docs?|documentation)\/.*\.(mdx?|rst|adoc)$/;
const SOURCE_CODE =
  /\.(php|[cm]?[jt]sx?|vue|astro|svelte|p?html|erb|twig|py|go|rs|java|kt|cs|rb|rake|exs?|swift|dart|scala|groovy|lua|c|cpp|h|p[lm]|clj|phtml|cshtml|razor|jsp|hbs|ejs|pug|s?css)$/;

export const isSourceCode = (path: string): boolean => SOURCE_CODE.test(path.toLowerCase());

/** Whether a path, relative to the root, is one that no answer may show. */
export function isSecretFile(path: string): boolean {
  // Windows and macOS open these names in any letter case.
  const folded = path.toLowerCase();
  if (SECRET_PLACES.test(folded)) return true;
  const name = folded.slice(folded.lastIndexOf('/') + 1);
  const seemsSecret =
    SECRET_NAME.test(name) || (MAYBE_SECRET.test(folded) && !SOURCE_CODE.test(folded) && !MANUAL.test(folded));
  return seemsSecret && !EXAMPLE.test(folded) && !TRANSLATION.test(folded);
}
