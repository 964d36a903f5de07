/** Which language a process speaks. */
import { readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { language, type Catalogue, type Language } from '../../protocol/i18n';
import { ignoringFailure } from '../ignoring-failure';
import { configPath, installedPath } from '../paths';

/** Takes "zh_CN.UTF-8" as well as "zh-Hans-HK". Traditional Chinese is not ours. */
function languageOf(locale: string): Language | undefined {
  const [name, variant = 'hans'] = locale
    .toLowerCase()
    .replace(/[.@].*/, '')
    .split(/[-_]/);
  if (name === 'zh') return ['hans', 'cn', 'sg', 'my'].includes(variant) ? 'zh-CN' : undefined;
  return name === 'en' || name === 'c' ? 'en' : undefined;
}

/** As gettext reads them: LANGUAGE is a list of wishes, which the plain C locale ignores. */
function localesIn({ LC_ALL, LC_MESSAGES, LANG, LANGUAGE = '' }: NodeJS.ProcessEnv): string[] {
  const locale = LC_ALL || LC_MESSAGES || LANG || '';
  return locale === 'C' || locale === 'POSIX' ? ['en'] : [...LANGUAGE.split(':'), locale].filter(Boolean);
}

/** `systemLocales` can be slow, and is asked only if the environment says nothing. */
export function chooseLanguage(
  environment: NodeJS.ProcessEnv,
  setting: string,
  systemLocales: () => string[],
): Language {
  const chosen = languageOf(environment.WARPBENCH_LANGUAGE ?? '') ?? languageOf(setting);
  if (chosen) return chosen;
  const locales = localesIn(environment);
  return (locales.length > 0 ? locales : systemLocales()).map(languageOf).find(Boolean) ?? 'en';
}

const readJson = (file: string): unknown => JSON.parse(readFileSync(file, 'utf8'));

export const catalogueFolder = (name: Language): string => installedPath('resources', 'locales', name);

/** By the name of their area. */
export function readCatalogues(name: Language): Map<string, Catalogue> {
  const folder = catalogueFolder(name);
  const files = readdirSync(folder).filter((file) => /^[\w-]+\.json$/.test(file));
  return new Map(files.map((file) => [path.basename(file, '.json'), readJson(path.join(folder, file)) as Catalogue]));
}

/** Settles the language of this process. */
export function startTranslating(systemLocales: () => string[]): void {
  const setting = ignoringFailure(() => String((readJson(configPath('state.json')) as { language?: string }).language));
  const chosen = chooseLanguage(process.env, setting ?? '', systemLocales);
  if (chosen === 'en') return;
  const messages = Object.assign({}, ...readCatalogues(chosen).values()) as Catalogue;
  globalThis.warpbenchTranslation = { language: chosen, messages };
}

/** For the environment of a process of ours, so that it speaks as this one does. */
export const languageVariable = () => ({ WARPBENCH_LANGUAGE: language() });
