import { expect, onTestFinished, test } from 'vitest';
import { depicts, likelihood, means, meansOnly, mentions, useWords } from '../src/browser/page/vocabulary/index.ts';

test.each([
  ['create', ['+', '+ Customer', 'New order', 'Neuer Kunde', 'Ajouter un client', '顧客を追加', '新建客户']],
  ['save', ['SAVE', '💾 Guardar', 'Speichern', 'Enregistrer', 'Salvar', 'Salva', 'Opslaan', '保存する']],
  ['delete', ['Delete order', 'Löschen', 'Supprimer', 'Excluir', 'Elimina', 'Verwijderen', '削除', '删 除', 'Удалить']],
  ['signIn', ['Log in', 'Login', 'Sign-in', 'Iniciar sesion', 'Se connecter', 'ログイン']],
  ['loadMore', ['Show 20 more', 'Cargar más', 'もっと見る']],
])('knows %s', (meaning, names) => {
  expect(names.filter((name) => !means(name, meaning))).toEqual([]);
});

test.each([
  ['Undo delete', 'delete'],
  ['Deleted items', 'delete'],
  ['Address', 'create'],
  ['Newsletter', 'create'],
  ['是否', 'confirm'],
  ['保存して閉じる', 'close'],
  ['取消删除', 'delete'],
  ['新規登録', 'make'],
  ['', 'more'],
])('%j does not mean %s', (name, meaning) => {
  expect(means(name, meaning)).toBe(false);
});

test('tells a word alone from a word somewhere', () => {
  expect([meansOnly('(None)', 'none'), meansOnly('None of these', 'none')]).toEqual([true, false]);
  expect([mentions('/auth/signOut', 'signOut'), mentions('Research', 'search')]).toEqual([true, false]);
  expect([depicts('trash-can', 'delete'), depicts(undefined, 'delete')]).toEqual([true, false]);
});

test('prefers the earlier meaning, and then the word alone', () => {
  const score = (name) => likelihood(name, 'save', 'add');
  expect(['Add', 'Save changes', 'Save'].toSorted((a, b) => score(b) - score(a))).toEqual([
    'Save',
    'Save changes',
    'Add',
  ]);
});

test('added words come first, and those that delete are a danger too', () => {
  onTestFinished(() => useWords([]));
  useWords([{ save: ['Tallenna'], delete: ['Hävitä'] }]);
  expect(likelihood('Tallenna', 'save')).toBeGreaterThan(likelihood('Save', 'save'));
  expect(mentions('/tuotteet/7/havita', 'destroy')).toBe(true);
});
