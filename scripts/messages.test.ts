import { expect, test } from 'vitest';
import { readCatalogues } from '../core/locale/locale';
import { allMessages, catalogueFaults, messagesIn } from './messages';

test('every message has one Chinese translation, with the same placeholders', () => {
  expect(catalogueFaults(allMessages(), readCatalogues('zh-CN')).map(({ text }) => text)).toEqual([]);
});

test('missing, unused, mismatched and conflicting translations are found', () => {
  const source = "t`Open`; t`${plural(n, '# error', '# errors')} in ${file}`; tAs('noun')`Build`; rich`Press ${key}`;";
  const messages = [...messagesIn('core/lab/a.ts', source), ...messagesIn('cli/b.ts', 't`Open`')];
  const lab = { Open: '打开', '{0} errors in {1}': '{0} 个错误', 'Press {0}': '按 {0}{1}', Gone: '没了' };
  const faults = catalogueFaults(messages, new Map(Object.entries({ 'core-lab': lab, cli: { Open: '开' } })));
  expect(faults.map(({ text }) => text)).toEqual([
    'core/lab/a.ts:1: untranslated: Build @noun',
    'core-lab.json: placeholders differ: {0} errors in {1}',
    'core-lab.json: placeholders differ: Press {0}',
    'core-lab.json: unused: Gone',
    'cli.json: differs from core-lab.json: Open',
  ]);
});
