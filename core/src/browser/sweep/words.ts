// The words by which a sweep tells a link that acts from one that opens a page, and a record list from other screens.

import { oneOf } from '../checks/walk/harm.ts';
import { wordsIn } from '../page/vocabulary/index.ts';
import { isId } from './screen-key.ts';

/** A verb that changes something: "Approve", "Run cron", `/cache/clear`. */
export const isOrder =
  oneOf(`accept activate apply approve assign attach authorize ban buy cancel clean cleanup clear clone
  close complete confirm connect convert decline decrement deny deploy detach disable dismiss duplicate empty enable execute
  flush follow generate hide impersonate increment insert install invalidate join kill loginas mark masquerade merge
  migrate move mute notify pause promote prune publish rebuild refresh regenerate reindex reject reload renew reopen
  reorder rerun resend reset resolve restart restore resume retry revert rollback rotate run save seed send set setlang
  shutdown start stop submit subscribe suspend switch sync toggle truncate unarchive unban unblock undo unfollow
  uninstall unlock unpin unpublish unstar unwatch update upgrade upvote verify
  activar aprobar archivar cancelar cerrar desactivar duplicar ejecutar enviar marcar pagar publicar rechazar restaurar vaciar
  aktivieren archivieren ausführen deaktivieren freigeben leeren senden stornieren zurücksetzen
  activer annuler approuver archiver désactiver envoyer publier valider vider aprovar arquivar ativar desativar limpar`);

/** As often a noun. */
export const mayBeOrder =
  oneOf(`archive block bookmark checkout claim commit copy dispatch done favorite favourite fix fork
  leave like lock pay pin refund repair ship star trigger vote watch`);

/** It leads out of the screens: to a file, a feed, an API or another language. */
export const isNoScreen = oneOf(
  'bulk download raw rss atom feed swagger openapi redoc graphiql api oauth sso lang locale',
);

export const endsInPlural = (text: string): boolean => /[^su]s$|^people$/.test(wordsIn(text).at(-1) ?? '');

const isQuerying = oneOf('search filter count query list paginate');

/** A POST to `/api/orders/filter` or `/order-search` asks for data. One to `/save-filter` or `/posts/7/view-count` does not. */
export function asksForData(segments: string[]): boolean {
  const words = wordsIn(segments.at(-1) ?? '');
  return isQuerying(words.at(-1) ?? '') && (words.length === 1 || !(words.some(isOrder) || segments.some(isId)));
}

const ABOUT_ONESELF = oneOf('me my myself profile account preferences perfil cuenta profil konto compte conta');

const SETTINGS = `setting settings config configuration preferences options setup ajustes configuración einstellungen
  paramètres configurações impostazioni instellingen`;

export const isSettings = oneOf(SETTINGS);

/** What a screen is for, when a test record there would do more than sit in a table. */
const SUBJECTS = Object.entries({
  settings: SETTINGS,
  'code or structure': `plugin plugins addon addons extension extensions module modules theme themes integration integrations
    migration migrations field fields schema schemas database databases language languages`,
  'mail or messages': `mail mails email emails mailbox inbox outbox message messages sms newsletter newsletters broadcast
    broadcasts notification notifications invitation invitations invite invites compose correo correos mensajes nachrichten`,
  'keys or sign-in': `password passwords token tokens keys secret secrets credential credentials session sessions oauth
    authentication auths security mfa`,
  'work that runs': `webhook webhooks hook hooks cron backup backups deployment deployments runs runner runners automation
    automations import imports export exports mirror mirrors`,
  money: 'payment payments payout payouts refund refunds billing checkout pagos zahlungen paiements',
}).map(([subject, words]) => ({ subject, has: oneOf(words) }));

/** In a CMS these define other records, while a list of leave types is a list like any other. */
const SCHEMA = /\b((content|block|comment|post|media|entity) type|view|(view|form|display) mode|text format)$/i;

/** Why no test record belongs on a screen. `creator` is the name of its button for a new one. */
export function offLimits(segments: string[], creator: string): string | undefined {
  const named = segments.filter((segment) => !/^(\d+|index|list|all|overview)$/i.test(segment));
  const last = named.at(-1) ?? '';
  // `/account/addresses` and `/user/settings/keys`, but not an admin's list at `/crm/account/`.
  const isOwn = named.some(
    (segment, at) =>
      (ABOUT_ONESELF(segment.toLowerCase()) &&
        (at === 0 || segment !== last || !creator.toLowerCase().includes(last))) ||
      (at === 0 && segment === 'user' && /^settings?$/.test(named[1] ?? '')),
  );
  if (isOwn) return "the user's own account";
  if (SCHEMA.test(creator)) return 'code or structure';
  // The last word is the noun: "email templates" are templates.
  const words = wordsIn(creator);
  const telling = [wordsIn(last).at(-1), words[0], words.at(-1)].flatMap((word) => word ?? []);
  return SUBJECTS.find(({ has }) => telling.some(has))?.subject;
}
