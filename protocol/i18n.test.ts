import { afterEach, expect, test } from 'vitest';
import { listed, messageParts, plural, sentences, t, tAs, type Catalogue } from './i18n';

const messages = {
  'Found {0} errors in {1}.': '在 {1} 中发现 {0} 个错误。',
  'Press {0} to run.': '按 {0} 即可运行。',
  'Ran on {0} because {1}': '已在 {0} 上运行，因为{1}',
  'Build @noun': '生成结果',
  Build: '',
};
const speakChinese = () => (globalThis.warpbenchTranslation = { language: 'zh-CN', messages });
afterEach(() => (globalThis.warpbenchTranslation = undefined));

const found = (errors: number, file: string) => t`Found ${plural(errors, '# error', '# errors')} in ${file}.`;
const parts = (texts: TemplateStringsArray, ...values: object[]) => messageParts(texts, values);

test('English has plurals, and Chinese has its own word order', () => {
  expect([found(1, 'a.cu'), found(1024, 'a.cu')]).toEqual(['Found 1 error in a.cu.', 'Found 1,024 errors in a.cu.']);
  expect(sentences('One.', false, listed([2, 3]))).toBe('One. 2, 3');
  speakChinese();
  expect(sentences(found(1024, 'a.cu'), listed([2, 3]))).toBe('在 a.cu 中发现 1,024 个错误。2、3');
  expect([tAs('noun')`Build`, t`Build`, t`constructor`]).toEqual(['生成结果', 'Build', 'constructor']);
});

test('values stay text, and elements stay elements', () => {
  const [name, key] = ["{0} $& # '{1}' <b>", { tag: 'kbd' }];
  expect(found(2, name)).toBe(`Found 2 errors in ${name}.`);
  expect(parts`Press ${key} to run.`).toEqual(['Press ', key, ' to run.']);
  speakChinese();
  expect(found(2, name)).toBe(`在 ${name} 中发现 2 个错误。`);
  expect(parts`Press ${key} to run.`).toEqual(['按 ', key, ' 即可运行。']);
});

const ran = (place: string, reason: string) => t`Ran on ${place} because ${reason}`;

test('the spaces beside a value suit its ends, and those within it stay', () => {
  speakChinese();
  expect(ran('CPU（2 线程）', '"slurm.gpus" 为 0')).toBe('已在 CPU（2 线程）上运行，因为 "slurm.gpus" 为 0');
  expect(ran('副本（1） 甲a', '未找到 GPU')).toBe('已在 副本（1） 甲a 上运行，因为未找到 GPU');
});

test('catalogues are read only until the message is found', () => {
  const unread = Array.of<Catalogue>({ Stop: '停止' }, messages, { Save: '保存' }).values();
  globalThis.warpbenchTranslation = { language: 'zh-CN', messages: {}, unread };
  expect([found(1, 'a.cu'), t`Stop`]).toEqual(['在 a.cu 中发现 1 个错误。', '停止']);
  expect([...unread]).toEqual([{ Save: '保存' }]);
  expect(t`Open`).toBe('Open');
});
