import type { Context, Hit } from 'webscope/plugin';
import { searchCode } from './search.ts';

export const DECLARES_FUNCTION = /(?:^|[{};]|<\?php)\s*function\s+&?(\w+)/g;

export const DECLARES_CLASS =
  /(?:^|[{};\]]|<\?php)\s*(?:(?:abstract|final|readonly)\s+)*(?:class|interface|trait|enum)\s+(\w+)/g;

export const BINDS = '(bind|singleton|scoped)(If)?';
export const TAKES_LIST = 'with(Bindings|(Scoped)?Singletons)';
/** Other objects have methods of these names too. */
const ON_CONTAINER = String.raw`\b([aA]pp|container|getInstance)(\(\))?(->|::)(${BINDS}|instance|alias|extend)\(`;
export const BY_INDEX = String.raw`\bapp(\(\))?\[[^\]]*\]\s*=[^=]`;
const MAY_BIND = [
  String.raw`->(${BINDS}|needs|${TAKES_LIST})\(`,
  ON_CONTAINER,
  BY_INDEX,
  String.raw`\b(public|protected|private|static|var)\s[^(]*\$(bindings|singletons)\s*(=\s*(\[|array\b|$)|$)`,
].join('|');

/** A call that bears on abilities which it does not spell out. */
export const ON_ANY_ABILITY = String.raw`[gG]ate\w*(::class\))?(::|->)(before|after|resource|guessPolicyNamesUsing)\(`;

/** The lines that tell which files are worth parsing, for each thing that an app may put anywhere. */
const LEADS = {
  declarations: `${DECLARES_FUNCTION.source}|${DECLARES_CLASS.source}`,
  heirs: String.raw`(?i)\bclass\s+\w+\s+implements\b|(^|[^@\w])extends\b`,
  routeDeclarations: String.raw`(Route::|\$router->)(livewire|get|post|put|patch|delete|any|match|view|inertia|group|resource|apiResource|middleware|prefix|controller)\(`,
  routeLoaders: String.raw`Route::|Router\b|loadRoutesFrom|['"]router['"]|[rR]outes/`,
  providers: String.raw`\bextends\s+\S*Provider\b`,
  sharedProps: String.raw`function share\(|Inertia::share|inertia\(\)->share`,
  middleware: String.raw`withMiddleware\(|\$middleware->(append|prepend|use|web|api|alias|group)|\$(middleware(Groups|Aliases)|routeMiddleware)\s*=|\$middleware\s*=\s*(\[|array\b|$)|(->|::)((alias|push|prepend)Middleware|\w*[mM]iddleware(To)?Group\()`,
  requestAttributes: String.raw`->attributes->(add|set)\(`,
  modelBases: String.raw`Eloquent\\(Model|\{|Relations\\\w*Pivot)|Foundation\\Auth\\User|extends \\?Eloquent|DatabaseNotification|PersonalAccessToken|\\Models\\\w`,
  unguarding: String.raw`^\s*[\w\\]*Model::unguard\(\)`,
  stringLength: String.raw`^\s*[$\w\\]+(::|->)defaultStringLength\(`,
  bindings: MAY_BIND,
  registrars: String.raw`function\s+(handle\w*|__invoke|on[A-Z]\w*)\(\s*[\w\\|]+\s+\$(e|\w*[eE]vent)\b|(::|->)(listen|observe|policy|define)\(|\$(listen|observers|policies)\s*=|${ON_ANY_ABILITY}`,
  components: String.raw`Livewire\\(Volt\\)?(Component|\{)|(Modal|SlideOver)Component|Filament\\(.*\\)?(Pages|Widgets|RelationManagers|Clusters)\b`,
  componentAliases: String.raw`Livewire::component\(`,
  macros: String.raw`::macro\(`,
};

export type Lead = keyof typeof LEADS;

export const leadsOf = (context: Context) => context.cached(findLeads);

/** All at once, so that they share one walk over the files. */
async function findLeads(context: Context): Promise<Record<Lead, Hit[]>> {
  const searches = Object.entries(LEADS).map(async ([lead, pattern]) => [lead, await searchCode(context, pattern)]);
  return Object.fromEntries(await Promise.all(searches));
}
