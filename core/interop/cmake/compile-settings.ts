/** A target's compiler settings, from the flags that the properties declare. What its files share is said once. */
import { flagsFor, PROPERTY_KEYS, type PropertyKey, type Settings } from '../../../protocol/properties';
import type { Language } from '../../build/step';
import { gencodeFlags } from '../../devices/gpu/architectures';
import { splitUserFlags } from '../../devices/gpu/nvcc-flags';
import { hashOf } from '../../fingerprint';
import type { ExportedTarget, ExportedUnit } from './export-model';
import { command, ifElse, perConfiguration, type Places } from './syntax';

export const LANGUAGES: Record<Language, string> = { cuda: 'CUDA', 'c++': 'CXX', c: 'C' };

export interface CompileContext {
  target: ExportedTarget;
  id: string;
  places: Places;
  /** The files that may be compiled for a source, as CMake names them. */
  filesOf(unit: ExportedUnit): string[];
  /** Writes a support file, and gives its absolute path as CMake names it. */
  addFile(name: string, text: string): string;
  /** Set when the files differ in them, so that CMake's one list for the target will not do. */
  architecturesOf?(settings: Settings): string[];
}

/** CMake has properties of its own for these. */
const NATIVE_KEYS: PropertyKey[] = ['includeDirs', 'defines', 'standard', 'cuda.relocatable', 'host.runtime'];

/**
 * CMake passes no function-like macro, and joins list items across an open bracket.
 * nvcc splits a value at commas and gives it to a shell.
 */
const isAwkward = (define: string) => /^\w+\(|[,;$`\\#'%[\]]/.test(define);

/** Says each item for the whole target if every one of `units` has it, and else for the files that do. */
function distribute(
  units: ExportedUnit[],
  context: CompileContext,
  itemsOf: (settings: Settings, unit: ExportedUnit) => string[],
  property: string,
): { shared: string[]; lines: string[] } {
  const configurations = [...context.target.settings.keys()];
  const own = (unit: ExportedUnit, name: string) => {
    const settings = unit.settings.get(name);
    return settings ? itemsOf(settings, unit) : [];
  };
  const shared = new Map(
    configurations.map((name) => {
      const [first = [], ...others] = units.filter(({ settings }) => settings.has(name)).map((unit) => own(unit, name));
      return [name, first.filter((item) => others.every((items) => items.includes(item)))];
    }),
  );
  const lines = units.flatMap((unit) => {
    const rest = (name: string) => own(unit, name).filter((item) => !shared.get(name)?.includes(item));
    // A file's options know no SHELL: prefix, and are not merged either.
    const items = perConfiguration(new Map(configurations.map((name) => [name, rest(name)]))).flatMap((item) => {
      const [, before = '', words, after = ''] = /^(\$<\$<CONFIG:[^>]*>:)?SHELL:'(.*)'(>?)$/s.exec(item) ?? [];
      return words?.split("' '").map((word) => before + word + after) ?? [item];
    });
    return command('set_property', ['SOURCE', ...context.filesOf(unit), 'APPEND', 'PROPERTY', property], items);
  });
  return { shared: perConfiguration(shared), lines };
}

/** CMake drops an option that it has seen, so those that come in pairs travel as one item. */
export function grouped(words: string[]): string[] {
  const standAlone = words.every((word) => /^[-/].|\.lib$/.test(word) && !/^-(X\w+|include|isystem)$/.test(word));
  return standAlone ? words : [`SHELL:${words.map((word) => `'${word}'`).join(' ')}`];
}

function optionsOf(settings: Settings, { language }: ExportedUnit, family: 'gcc' | 'msvc', context: CompileContext) {
  const { places } = context;
  const keys = PROPERTY_KEYS.filter(
    (key) =>
      !NATIVE_KEYS.includes(key) &&
      !(key === 'host.typeInfo' && language === 'c') &&
      !(key === 'cuda.lineInfo' && settings['cuda.debugInfo']),
  );
  const awkward = settings.defines
    .filter(isAwkward)
    .map((define) => `#define ${define.includes('=') ? define.replace('=', ' ') : `${define} 1`}\n`);
  const header = awkward.length > 0 && context.addFile(`defines-${hashOf(awkward, 8)}.h`, awkward.join(''));
  const forced = header
    ? grouped(family === 'msvc' && language !== 'cuda' ? [`/FI${header}`] : ['-include', header])
    : [];
  const charset = family === 'msvc' ? [['/utf-8']] : [];
  const host = [...charset, ...keys.map((key) => flagsFor(family, settings, [key]))].map((words) =>
    words.map((word) => places.text(word)),
  );
  if (language !== 'cuda') return [...host.flatMap(grouped), ...forced];

  const user = splitUserFlags(settings['cuda.extraFlags'], 'cuda.extraFlags');
  const own = keys.map((key) => flagsFor('nvcc', { ...settings, 'cuda.extraFlags': user.nvcc }, [key]));
  const architectures = [...gencodeFlags(context.architecturesOf?.(settings) ?? []), ...user.architectures];
  const forwarded = [...host, user.host.map((word) => places.text(word))].filter((words) => words.length > 0);
  return [
    ...[...own, architectures].flatMap((words) => grouped(words.map((word) => places.text(word)))),
    ...forwarded.map((words) => `-Xcompiler=${words.join(',')}`),
    ...forced,
  ];
}

export function compileSettings(context: CompileContext): string[] {
  const { target, id, places } = context;
  const { units } = target;
  // Warpbench lets a project's dependants search where it does.
  const scope = target.configured.settings.kind === 'executable' ? 'PRIVATE' : 'PUBLIC';
  const folders = distribute(
    units,
    context,
    (settings) => settings.includeDirs.map((one) => places.absolute(one)),
    'INCLUDE_DIRECTORIES',
  );
  const defines = distribute(
    units,
    context,
    (settings) => settings.defines.filter((define) => !isAwkward(define)).map((define) => places.text(define)),
    'COMPILE_DEFINITIONS',
  );
  const languages = [...new Set(units.map(({ language }) => language))];
  const optionsFor = (family: 'gcc' | 'msvc') =>
    languages.flatMap((language) => {
      const own = units.filter((unit) => unit.language === language);
      const { shared, lines } = distribute(
        own,
        context,
        (settings, unit) => optionsOf(settings, unit, family, context),
        'COMPILE_OPTIONS',
      );
      const items =
        languages.length > 1 ? shared.map((item) => `$<$<COMPILE_LANGUAGE:${LANGUAGES[language]}>:${item}>`) : shared;
      return [...command('target_compile_options', [id, 'PRIVATE'], items), ...lines];
    });
  return [
    ...command('target_include_directories', [id, scope], folders.shared),
    ...folders.lines,
    ...command('target_compile_definitions', [id, 'PRIVATE'], defines.shared),
    ...defines.lines,
    ...ifElse('MSVC', optionsFor('msvc'), optionsFor('gcc')),
  ];
}
