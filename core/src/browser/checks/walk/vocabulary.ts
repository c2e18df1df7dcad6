// Words by which an address, a link or a function says what it does. They are one defence among several.
import { unescape as unescapeUrl } from 'node:querystring';

const DELETING = `delete del destroy remove rm erase purge wipe trash discard revoke unsubscribe deactivate
  eliminar elimina borrar borra quitar suprimir baja excluir apagar remover deletar esborrar supprimer effacer retirer
  eliminare cancella cancellare rimuovi löschen loeschen entfernen verwijder verwijderen wissen radera tabort slet slett
  poista usuń usuwanie smazat odstranit zmazať vymazať törlés töröl șterge obriši izbriši sil kaldır hapus padam xóa
  удалить удаление udalit видалити изтрий διαγραφή حذف מחק מחיקה हटाएं`;
const SIGNING_OUT = `logout logoff signout signoff disconnect salir cerrarsesion desconectar sair terminarsessao
  encerrarsessao déconnexion déconnecter deconnection esci disconnetti abmelden abmeldung ausloggen uitloggen afmelden
  loggaut loggut logud kirjauduulos wyloguj wylogowanie odhlásit odhlášení kijelentkezés deconectare ieșire odjava
  çıkış cikis keluar đăngxuất dangxuat выйти выход вийти вихід изход αποσύνδεση خروج התנתק התנתקות लॉगआउट`;
/** Scripts with no spaces between words. */
const DELETING_WITHIN = /删除|刪除|移除|削除|消去|삭제|ลบ|🗑/u;
const SIGNING_OUT_WITHIN = /退出|登出|注销|註銷|ログアウト|サインアウト|로그아웃|ออกจากระบบ/u;

const STORING = `save update create insert upsert store commit increment decrement attach detach sync toggle flush
  approve publish cancel archive reset send dispatch`;
/** How the names of calls that only read or draw begin, and the keywords that a bracket follows. */
const READING = `get find first last latest all where filter exclude query select fetch load read list with order sort
  group limit take count sum exists has is can paginate pluck only values view render template inertia compact route url
  abort authorize format map join split trim str int len dict array isset empty if elseif for foreach while switch match
  return fn in and or not`;
const VIEWING = `edit show view detail details preview change history new create add editar ver detalle detalles mostrar
  nuevo crear detalhes novo modifier voir afficher nouveau bearbeiten anzeigen ansehen neu modifica dettagli bewerken
  bekijken edytuj`;

const unaccented = (text: string) =>
  text
    .normalize('NFKD')
    .replace(/[\u0300-\u036f]/g, '')
    .toLowerCase();

/** `remove`, `post` for `removePost`, `remove_post` and `/remove/post`. */
export const wordsIn = (text: string): string[] =>
  unaccented(text.replace(/(\p{Ll})(\p{Lu})/gu, '$1 $2')).match(/[\p{L}\p{M}]+/gu) ?? [];

function oneOf(list: string): (word: string) => boolean {
  const known = new Set(wordsIn(list));
  return (word) => known.has(word);
}

const [deleting, signingOut] = [oneOf(DELETING), oneOf(SIGNING_OUT)];
export const isStoring = oneOf(STORING);
export const isReading = oneOf(READING);
export const isViewing = oneOf(VIEWING);

export function harmIn(text: string): 'deletes' | 'signs out' | undefined {
  const words = wordsIn(text);
  // "Sign out" is also written signout, sign-out and signOut.
  const terms = words.flatMap((word, index) => [word, word + (words[index + 1] ?? '')]);
  if (terms.some(signingOut) || SIGNING_OUT_WITHIN.test(text)) return 'signs out';
  const isJoined = (word: string) => /^(delete|destroy|remove)(?!d|s$|ed)/.test(word);
  // In Spanish, "del" is "of the": it deletes only where no word follows it.
  const counts = (term: string) => term !== 'del' || !/\bdel[-_ ]\p{L}/iu.test(text);
  return terms.some((term) => deleting(term) && counts(term)) || words.some(isJoined) || DELETING_WITHIN.test(text)
    ? 'deletes'
    : undefined;
}

export const harmAt = (address: string): ReturnType<typeof harmIn> => harmIn(unescapeUrl(address));
