// The words by which a control says what it does, in English, Spanish, German, French, Portuguese, Italian, Dutch,
// Japanese and Chinese. The likelier ones come first. Case and accents do not count, and `*` stands for any ending.

const NEW = `new, nuevo, nueva, neu, neue, neuer, neues, neuen, nouveau, nouvel, nouvelle, novo, nova, nuovo, nuova,
  nieuw, nieuwe, 新規, 新しい, 新建, 新增`;
const MAKE = 'create, crear, erstellen, anlegen, créer, criar, cadastrar, crea, aanmaken, 作成, 登録, 创建, 建立';
const ADD = 'add, agregar, añadir, hinzufügen, ajouter, adicionar, aggiungi, toevoegen, 追加, 添加';
const DELETE = `delete, remove, destroy, eliminar, borrar, quitar, suprimir, löschen, loeschen, entfernen, supprimer,
  retirer, excluir, apagar, remover, deletar, elimina, eliminare, rimuovi, verwijderen, verwijder, 削除, 删除, 刪除, 移除,
  esborrar, radera, ta bort, slet, slett, poista, usuń, smazat, odstranit, zmazať, vymazať, törlés, töröl, șterge,
  obriši, izbriši, sil, kaldır, hapus, xóa, удалить, видалити, изтрий, διαγραφή, حذف, מחק, हटाएं, 삭제, ลบ, 🗑`;
const OK = "ok, aceptar, d'accord, 确定, 確定";
const SELECTED = `selected, checked, bulk, batch, seleccionados, seleccionadas, ausgewählte*, sélectionné*, selecionados, selecionadas, selezionati,
  geselecteerde, 選択した, 所选, 选中, 选中项`;
const MISSING = `required, mandatory, missing, empty, blank, obligatori*, requerid*, erforderlich, pflichtfeld*,
  obligatoire*, requis, obrigatóri*, obbligatori*, verplicht*, 必須, 必填`;
const CROSS = '×, ✕, x';

export const WORDS = {
  /** Opens the form of a new record. */
  create: `${NEW}, ${MAKE}, ${ADD}, +`,
  /** So do these, before the name of the list's records: "Report issue". */
  begin: `report, write, compose, invite, raise, redactar, invitar, melden, schreiben, einladen,
    signaler, rédiger, inviter, escrever, convidar, segnala, scrivi, invita, uitnodigen, 招待, 邀请`,
  new: NEW,
  /** "Create" alone, which may also be what sends the form. */
  make: MAKE,
  add: ADD,
  save: 'save, guardar, grabar, speichern, sichern, enregistrer, sauvegarder, salvar, gravar, salva, opslaan, bewaren, 保存, 儲存',
  submit: 'submit, absenden, abschicken, soumettre, submeter, indienen, 提交',
  send: 'send, enviar, senden, envoyer, invia, verzenden, versturen, 送信, 发送',
  update: 'update, actualizar, aktualisieren, mettre à jour, atualizar, aggiorna, bijwerken, 更新',
  apply: `apply, done, aplicar, übernehmen, fertig, appliquer, valider, terminé, concluir, applica, fatto, toepassen,
    klaar, 適用, 完了, 应用, 完成`,
  /** "Save and add another" and "Save as draft" do not just save. */
  saveVariant: `another, continue, draft, otro, otra, continuar, borrador, weiter*, neu, entwurf, autre, nouveau, continuer,
    brouillon, outro, outra, rascunho, altro, altra, continua, bozza, nieuwe, doorgaan, concept, もう一つ, 続け, 下書き, 另一个, 继续, 草稿,
    save as, copy, duplicate, guardar como, copia, speichern unter, kopie, enregistrer sous, copie, salvar como, 另存为`,
  edit: `edit, editar, modify, modificar, bearbeiten, modifier, éditer, modifica, bewerken, bewerk, 編集, 编辑, 編輯, edytuj`,
  /** Alone it edits, but "Change password" is another thing. */
  change: 'change, cambiar, ändern, changer, alterar, cambia, wijzigen, wijzig, 変更, 修改',
  /** "Add to favourites" makes no record of the list. */
  addTo: 'add to, añadir a, agregar a, ajouter à, ajouter aux, adicionar a, aggiungi a, toevoegen aan',
  untitled: 'untitled, unnamed, sin título, unbenannt, sans titre, sem título, senza titolo, naamloos, 無題, 未命名',
  /** Opens the form of a record that has no Edit. */
  configure: `configure, settings, properties, manage, configurar, ajustes, konfigurieren, einstellungen, eigenschaften,
    verwalten, configurer, paramètres, propriétés, gérer, impostazioni, instellingen, 設定, 设置`,
  rename: 'rename, renombrar, umbenennen, renommer, renomear, rinomina, hernoemen, 名前を変更, 重命名',
  view: `show, view, detail, details, preview, history, ver, detalle, detalles, mostrar, anzeigen, ansehen, voir, afficher,
    detalhes, dettagli, bekijken, 詳細, 表示, 查看, 详情`,
  delete: DELETE,
  /** What a form may have a Delete of its own for, as in "Remove logo". */
  attachment: `avatar*, logo*, image*, picture*, photo*, thumbnail*, icon, cover, banner*, signature*, attachment*, file, files,
    foto*, adjunto*, bild*, anhang, datei*, fichier*, anexo*, immagin*, allegat*, afbeelding*, bijlage*, 画像, 图片, 头像, 附件`,
  /** Deletes a record that has no Delete. */
  bin: 'trash, move to trash, move to bin, papelera, papierkorb, corbeille, lixeira, cestino, prullenbak, ゴミ箱',
  /** Takes a record that cannot be deleted out of its list. */
  archive: 'archive, archivar, archivieren, archiver, arquivar, archivia, archiveren, アーカイブ, 归档',
  /** Shows the records that were put away. */
  archived:
    'archived, show archived, archivados, archiviert*, archiv, archivés, arquivados, archiviati, gearchiveerd, 已归档',
  /** May destroy something. Too loose to choose a button by, and reason enough to leave a link alone. */
  destroy: `${DELETE}, rm, erase, purge, wipe, trash, discard, revoke, unsubscribe, deactivate, borra, baja, effacer,
    cancella, cancellare, wissen, usuwanie, padam, удаление, udalit, מחיקה, 消去`,
  /** "Delete all" is not about one record. */
  bulk: `all, everything, todo, toda, todos, todas, alle, alles, tout, tous, toutes, tudo, tutto, tutti, tutte, すべて, 全て,
    一括, 全部, 批量, ${SELECTED}`,
  selected: SELECTED,
  /** Carries out the action that was chosen for the ticked rows. */
  go: 'go, run, execute, ir, ejecutar, los, ausführen, exécuter, executar, esegui, uitvoeren, 実行, 执行',
  ok: OK,
  confirm: `confirm, yes, ${OK}, confirmar, sí, bestätigen, ja, confirmer, oui, sim, conferma, bevestigen, はい, 確認, 确认, 是`,
  continue: `continue, proceed, go ahead, agree, I agree, accept, I understand, I am sure, I'm sure, continuar, de acuerdo,
    fortfahren, einverstanden, continuer, continua, doorgaan, 続行, 继续`,
  cancel: 'cancel, cancelar, abbrechen, annuler, annulla, annuleren, キャンセル, 取消',
  /** Answers a question with no. */
  decline: 'no, disagree, keep, keep it, never mind, not now, nein, non, não, nee, いいえ, 否',
  close: 'close, dismiss, cerrar, schließen, schliessen, fermer, fechar, chiudi, sluiten, 閉じる, 关闭',
  discard: 'discard, descartar, verwerfen, abandonner, scarta, verwerpen, 破棄, 放弃',
  cross: CROSS,
  /** Empties a field. */
  clear: 'clear, limpiar, leeren, effacer, limpar, svuota, wissen, クリア, 清除, 清空',
  /** The option that stands for no choice. */
  none: 'none, ninguno, ninguna, keine, keiner, aucun, aucune, nenhum, nenhuma, nessuno, nessuna, geen, なし, 无',
  /** What an empty choice field says. */
  prompt: `select, choose, pick, please, selecciona*, seleccione, elige, elija, bitte, auswählen, wählen, choisir, choisissez,
    sélectionne*, selecione, escolha, seleziona, scegli, selecteer, kies, 選択してください, 请选择`,
  /** What a list says in place of options. */
  noOptions: `no result*, no data, no match*, no option*, nothing found, loading, searching, sin resultados, no se encontr*,
    cargando, keine ergebnisse, keine treffer, aucun résultat, chargement, nenhum resultado, nessun risultato,
    geen resultaten, 該当なし, データなし, 暂无数据, 无匹配`,
  tag: 'tag, tags, keyword*, etiqueta*, schlagw*, étiquette*, mot clé, etichett*, trefwoord*, タグ, 标签',
  /** Opens a menu of further actions. */
  more: `more, actions, options, menu, acciones, opciones, más, mehr, aktionen, optionen, plus, ações, opções, mais, azioni,
    opzioni, altro, acties, opties, meer, その他, 操作, メニュー, 更多, ⋮, …, ⋯`,
  nextPage: `next, go to next, go to the next, siguiente, página siguiente, nächste, weiter, suivant, suivante,
    page suivante, próxima, seguinte, página seguinte, successiva, pagina successiva, volgende, 次へ, 次のページ, 下一页`,
  previousPage: `previous, prev, go to previous, go to the previous, go to prev, anterior, página anterior, vorherige,
    précédent, précédente, page précédente, pagina precedente, vorige, 前へ, 前のページ, 上一页`,
  page: 'page, pages, página, seite, ページ, 页',
  form: 'form, modal, dialog, popup, formulario, formular, formulaire, formulier',
  loadMore: `load more, show more, see more, view more, load older, show older, see older, view older, older, cargar más,
    mostrar más, ver más, mehr laden, mehr anzeigen, weitere laden, weitere anzeigen, charger plus, afficher plus,
    voir plus, carregar mais, mostrar mais, ver mais, carica altri, mostra altri, meer laden, meer tonen, もっと見る, 加载更多`,
  back: 'back, volver, zurück, retour, voltar, indietro, terug, 戻る, 返回',
  /** Takes a list out of the app, or brings one in. */
  transfer:
    'export*, import*, print, imprimir, drucken, imprimer, esporta, stampa, afdrukken, エクスポート, インポート, 印刷, 导出, 导入, 打印',
  search: `search*, buscar*, búsqueda, suche, suchen, suchbegriff, durchsuchen, recherche*, chercher, pesquisa*, busca,
    cerca, ricerca, zoek*, 検索, 搜索, 搜尋`,
  filter: 'filter*, filtr*, 絞り込, フィルタ, 筛选, 过滤',
  signIn: `sign in, log in, log on, iniciar sesión, ingresar, entrar, acceder, anmelden, einloggen, se connecter, connexion,
    iniciar sessão, acessar, accedi, inloggen, aanmelden, ログイン, サインイン, 登录, 登入`,
  signUp: `sign up, register, registrarse, registrieren, s'inscrire, inscription, registrati, registreren, 会員登録, 注册`,
  signOut: `log out, log off, sign out, sign off, disconnect, salir, cerrar sesión, desconectar, abmelden, abmeldung,
    ausloggen, déconnexion, déconnecter, se déconnecter, deconnection, sair, terminar sessão, encerrar sessão, esci,
    disconnetti, uitloggen, afmelden, ログアウト, サインアウト, 退出, 登出, 注销, 註銷, logga ut, logg ut, log ud, kirjaudu ulos,
    wyloguj, wylogowanie, odhlásit, odhlášení, kijelentkezés, deconectare, ieșire, odjava, çıkış, cikis, keluar, đăng xuất,
    dang xuat, выйти, выход, вийти, вихід, изход, αποσύνδεση, خروج, התנתק, התנתקות, लॉगआउट, 로그아웃, ออกจากระบบ`,
  /** The field that says who signs in. */
  user: 'user*, mail, email, login, identifi*, usuario, correo, benutzer*, utilisateur, courriel, utente, gebruiker*, ユーザー, メール, 用户, 邮箱',
  /** Heads a form that gives an account its password. */
  setPassword:
    'set, reset, choose, pick, restablecer, elige, zurücksetzen, festlegen, réinitialiser, choisissez, redefinir, reimposta, instellen, 再設定, 重置',
  account: 'account, cuenta, konto, compte, conta, アカウント, 账户, 账号',
  /** A field that asks for a value again, or for the password that is being replaced. */
  repeat: `confirm*, repeat*, repet*, again, retype, reenter, current pass*, old pass*, bestätig*, wiederhol*, conferma, ripeti,
    bevestig*, herhaal, 確認, 再入力, 确认`,
  /** Says that a form lacks a value. */
  missing: MISSING,
  /** Says that a form was turned down. */
  refused: `${MISSING}, error*, invalid, not valid, incorrect, failed, cannot, can't, could not, unable, not allowed, must,
    already, too long, too short, inválid*, no se pu*, fehler, ungültig*, erreur*, invalide, erro, errore, fout, ongeldig*,
    エラー, 错误, 失败`,
  /** The heading of the column that names a record. */
  name: `name, title, subject, first name, last name, full name, display name, user name, nombre, título, titel, nom, titre,
    nome, titolo, naam, 名前, 氏名, タイトル, 件名, 名称, 姓名, 标题`,
  // What a field is for, by its label or by what is said against its value.
  prose: `description, note, notes, comment, message, body, summary, descripción, notas, beschreibung, notizen, descrição,
    descrizione, beschrijving, omschrijving, 説明, 備考, 描述, 备注`,
  email: 'email, emails, mail, correo, courriel, メール, 邮箱, 邮件',
  url: 'url, uri, website, web site, homepage, link, sitio web, webseite, site web, sito, enlace, ウェブサイト, 网址, 链接',
  host: 'host, hostname, domain, dominio, domaine, domein, ドメイン, 域名',
  slug: 'slug, permalink',
  ip: 'ip, ipv',
  mac: 'mac address',
  phone: `phone, phones, telephone*, tel, mobile, fax, contact number*, teléfono, móvil, telefon*, portable, celular, cellulare,
    telefoon*, 電話, 电话, 手机`,
  colour: 'color, colour, farbe, couleur, cor, colore, kleur, hex, 色',
  postcode: 'zip, zipcode, postcode, postal, plz, postleitzahl, cep, 郵便番号, 邮编',
  json: 'json',
  /** Said against a value that should be another record's id. */
  reference: 'valid choice, available choices, does not exist, not found, no existe, existiert nicht',
  birth:
    'birth*, born, dob, nacimiento, geburts*, naissance, nascimento, nascita, geboorte*, 生年月日, 誕生日, 出生, 生日',
  date: 'date, fecha, datum, data, deadline, 日付, 日期',
  time: 'time, hora, uhrzeit, heure, orario, tijd, 時刻, 时间',
  number: `number, numeric, integer, decimal, digits, amount, price, cost, quantity, qty, total, rate, limit, position, weight,
    quota, max, min, maximum, minimum, count, capacity, width, height, length, duration, year, sort order, display order,
    age, port, capital, balance, discount, percent*, salary, budget, stock, volume, priority, rank, days, hours, minutes,
    latitude, longitude, fee, factor, número, precio, cantidad, importe, zahl, anzahl, preis, betrag, menge, prix, montant, quantité, preço,
    quantidade, prezzo, quantità, getal, aantal, prijs, bedrag, 数値, 数量, 価格, 金額, 数字, 价格, 金额`,
  /** A complaint about these is about a text, though it speaks of digits or a length too. */
  letter: `letter*, character*, chars, alphanumeric, lowercase, uppercase, letra*, caracter*, buchstabe*, zeichen, lettre*,
    caratter*, teken*, 文字, 字母, 字符`,
  /** Says why a record was changed. It goes to a log, and its field opens empty. */
  changeNote: 'reason for change, change reason, log message, revision log, change note, änderungsgrund',
  /** A switch that only one record may have on. */
  sole: `default, is default, as default, primary, current, main, predeterminad*, defecto, principal*, actual, als standard,
    aktuell*, défaut, padrão, predefinit*, standaard, デフォルト, 默认`,
  /** A question that a save may ask about another record. */
  overwrite: `overwrit*, replace*, merge*, exists, sobrescrib*, reemplaz*, überschreib*, ersetz*, écras*, remplac*,
    substitu*, sovrascriv*, overschrijv*, 上書き, 覆盖`,
  /** A date that takes a record out of its list. */
  retired: `deleted, archived, closed, ended, expir*, cancelled, eliminado, archivado, gelöscht, archiviert, supprimé, archivé,
    excluído, arquivado, eliminato, archiviato, scadenza, verwijderd, gearchiveerd, verloopt, 削除日, 有効期限, 删除时间, 过期`,
  year: 'year, año, jahr, année, ano, anno, jaar, 年',
  month: 'month, mes, monat, mois, mese, maand, 月',
  day: 'day, día, tag, jour, giorno, dag, 日',
  hour: 'hour*, hora*, stunde*, heure*, ora, ore, uur, 時, 时, 小时',
  minute: 'minut*, minuut, 分, 分钟',
  second: 'second*, segundo*, sekunde*, 秒',
};

export type Meaning = keyof typeof WORDS;

/** The names that icon sets give to a meaning's picture. */
export const ICONS: Partial<Record<Meaning, RegExp>> = {
  create: /^(plus|add)($|[-_])|^(?!search|zoom|magnif|google).*[-_](plus|add)$/,
  save: /save|floppy/,
  edit: /edit|pencil|(^|-)pen($|-)/,
  configure: /wrench|settings|sliders|^(cogs?|gears?)$/,
  view: /^eye$|visibility$|^(view|show)$/,
  delete: /delete|trash|remove|(^|-)bin($|-)/,
  confirm: /^check$/,
  close: /close|times|xmark|^x$/,
  cross: /close|times|xmark|minus|^x$/,
  more: /dots|more|ellipsis|kebab|^(cog|gear|(caret|chevron)-down)$/,
  search: /search|magnif/,
  nextPage: /^next\b|^[›>→]$|^(chevron|arrow|angle)-right$/,
  previousPage: /^prev(ious)?\b|^[‹<←]$|^(chevron|arrow|angle)-left$/,
};
