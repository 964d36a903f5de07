/** Which language a process speaks. */
import { readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { language, type Catalogue, type Language, type Translation } from '../../protocol/i18n';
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

/** A build that is up to date needs no others. */
const FIRST_AREAS = [
  'cli',
  'protocol',
  'core',
  'core-run',
  'core-diagnostics',
  'core-build',
  'core-project',
  'core-toolchain',
];

function areasOf(name: Language): string[] {
  const areas = readdirSync(catalogueFolder(name)).flatMap((file) => /^[\w-]+(?=\.json$)/.exec(file) ?? []);
  return [...new Set([...FIRST_AREAS, ...areas])];
}

const readCatalogue = (name: Language, area: string) =>
  readJson(path.join(catalogueFolder(name), `${area}.json`)) as Catalogue;

/** By the name of their area. */
export const readCatalogues = (name: Language): Map<string, Catalogue> =>
  new Map(areasOf(name).map((area) => [area, readCatalogue(name, area)]));

function* catalogues(name: Language): Generator<Catalogue, undefined> {
  for (const area of areasOf(name)) yield readCatalogue(name, area);
}

export const wholeTranslation = (name: Language): Translation => ({
  language: name,
  messages: Object.assign({}, ...catalogues(name)) as Catalogue,
});

/** Settles the language of this process. One that `isBrief` reads only as many catalogues as it turns out to need. */
export function startTranslating(systemLocales: () => string[], { isBrief = false } = {}): void {
  const setting = ignoringFailure(() => String((readJson(configPath('state.json')) as { language?: string }).language));
  const chosen = chooseLanguage(process.env, setting ?? '', systemLocales);
  if (chosen === 'en') return;
  globalThis.warpbenchTranslation = isBrief
    ? { language: chosen, messages: {}, unread: catalogues(chosen) }
    : wholeTranslation(chosen);
}

/** For the environment of a process of ours, so that it speaks as this one does. */
export const languageVariable = () => ({ WARPBENCH_LANGUAGE: language() });
