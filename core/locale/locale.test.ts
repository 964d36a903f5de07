import { expect, test } from 'vitest';
import { chooseLanguage } from './locale';

test.each([
  [{ LANG: 'zh_CN.UTF-8' }, 'system', [], 'zh-CN'],
  [{ LANG: 'zh_SG.GBK' }, 'system', ['en-US'], 'zh-CN'],
  [{ LANG: 'zh_TW.UTF-8' }, 'system', [], 'en'],
  [{ LANG: 'zh_CN.UTF-8', LC_MESSAGES: 'en_GB' }, 'system', [], 'en'],
  [{ LC_ALL: 'C', LANGUAGE: 'zh_CN' }, 'system', ['zh-CN'], 'en'],
  [{ LANG: 'en_US.UTF-8', LANGUAGE: 'de:zh_CN:en' }, 'system', [], 'zh-CN'],
  [{}, 'system', ['zh-Hant-HK', 'zh-Hans-HK'], 'zh-CN'],
  [{}, 'system', ['en-US', 'zh-CN'], 'en'],
  [{ LANG: 'zh_CN.UTF-8' }, 'en', [], 'en'],
  [{ WARPBENCH_LANGUAGE: 'zh-CN', LC_ALL: 'C' }, 'en', [], 'zh-CN'],
  [{ WARPBENCH_LANGUAGE: '../x', LANG: 'zh_CN' }, '', [], 'zh-CN'],
])('%o, the setting %j and the preference %j give %s', (environment, setting, preferred, expected) => {
  expect(chooseLanguage(environment, setting, () => preferred)).toBe(expected);
});
