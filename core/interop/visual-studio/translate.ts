/** Turns one Visual Studio setting into properties, by the Visual Studio names that the properties declare. */
import path from 'node:path';
import { architectureNumber } from '../../../protocol/architectures';
import { t } from '../../../protocol/i18n';
import { PROPERTIES, PROPERTY_KEYS, type PropertyKey } from '../../../protocol/properties';
import type { PropertyValue } from '../../../protocol/property-types';
import { toSlashes } from '../../project/macros';
import { findSheetProblem } from '../../project/sheet-document';
import { architecturesIn, propertyOfFlag, splitWindowsWords, type Assignment } from '../options';
import { findNvccCall, mapOptions, notLinked, scriptLines } from './command-lines';
import { unescaped, type Write } from './evaluate';
import { mapLibrary, type LibraryContext } from './libraries';
import type { MacroTable } from './macro-table';
import type { PathRepair, PathUse } from './path-repair';
import { sectionOf } from '../sheet-text';
import { BOOKKEEPING, CHOICE_NAMES, MSVC_ONLY, SYNONYMS } from './vocabulary';

export interface TranslationContext extends LibraryContext {
  macros: MacroTable;
  paths: PathRepair;
}

/** CUDA 13 starts here, and has renamed sm_101. */
const OLDEST_ARCHITECTURE = 75;
const WINDOWS_DEFINE = /^_?(WIN(32|64|DOWS)|UNICODE)(=|$)/;
const TOOLS = /^(|ClCompile|Cuda(Compile|Link)|Link|Lib|CustomBuild|None|ClInclude|Text|Image|Library)$/;
const PATH_USES: Partial<Record<PropertyKey, PathUse>> = { includeDirs: 'include', 'link.libraryDirs': 'library' };

const KEYS = new Map(PROPERTY_KEYS.map((key) => [PROPERTIES[key].visualStudio?.toLowerCase(), key]));

/** The same name can mean something else to another tool, as GPUDebugInfo does to the linker. */
function propertyOf(tool: string, name: string): PropertyKey | undefined {
  const key = KEYS.get(name.toLowerCase());
  if (key === undefined || key === 'build.stepsEnabled' || !TOOLS.test(tool)) return undefined;
  if (/Link$|^Lib$/.test(tool)) return key.startsWith('link.') ? key : undefined;
  return tool !== '' || PROPERTIES[key].scope !== 'file' || key === 'includeDirs' ? key : undefined;
}

const entriesOf = (text: string) =>
  text
    .split(/[;\r\n]/)
    .map((entry) => unescaped(entry.trim()))
    .filter(Boolean);

function scalarOf(key: PropertyKey, text: string): PropertyValue {
  const { type } = PROPERTIES[key];
  if (type.kind === 'boolean') return /^(true|yes|1)$/i.test(text);
  if (type.kind === 'integer') return Number(text);
  if (type.kind !== 'choice') return unescaped(text);
  const named = CHOICE_NAMES[key]?.find(([, pattern]) => pattern.test(text))?.[0];
  return (
    named ??
    type.choices.find((one) => one.toLowerCase() === text.toLowerCase()) ??
    propertyOfFlag('msvc', `/${text}`)?.[1] ??
    text
  );
}

function steps(key: PropertyKey, commands: string[], write: Write, { report }: TranslationContext): Assignment[] {
  for (const command of commands) {
    const message = t`This build step is switched off: ${command.replaceAll('$(SheetDir)', '$(ProjectDir)')}`;
    report.warn(write, message, t`Read it, then turn on "build.stepsEnabled" if you need it.`);
  }
  return commands.length > 0
    ? [
        [key, commands],
        ['build.stepsEnabled', false],
      ]
    : [];
}

function customBuild(write: Write, context: TranslationContext): Assignment[] {
  const { words, others } = findNvccCall(unescaped(context.macros.flatten(write.text)));
  const rest = steps('build.before', others, write, context);
  if (!words) return rest;
  context.report.changed(write, t`A custom build step that calls nvcc is now ordinary properties.`);
  return [['compileAs', 'cuda'], ...mapOptions(words, 'nvcc', write, context.report), ...rest];
}

function libraries(write: Write, context: TranslationContext): Assignment[] {
  // Projects that were upgraded from .vcproj still have spaces between names.
  const entries = entriesOf(context.macros.flatten(write.text)).flatMap((entry) => entry.split(/(?<=\.lib"?)\s+/i));
  return entries.flatMap((entry): Assignment[] => {
    const { dir, base } = path.posix.parse(toSlashes(entry.replaceAll('"', '')));
    if (!base.includes('$(')) return [['link.libraryDirs', dir ? [dir] : []], ...mapLibrary(base, write, context)];
    context.report.dropped(write, t`The library ${entry}, which only Visual Studio can name.`);
    return [];
  });
}

function additionalOptions(write: Write, context: TranslationContext): Assignment[] {
  const { tool, name } = write;
  const { report, macros } = context;
  const words = splitWindowsWords(unescaped(macros.flatten(write.text)));
  if (tool === 'CudaCompile' && name === 'AdditionalOptions') return mapOptions(words, 'nvcc', write, report);
  if (tool.endsWith('Compile')) return mapOptions(words, 'msvc', write, report);
  if (tool === 'CudaLink')
    return mapOptions(words, 'nvcc', write, report).flatMap(([key, value]): Assignment[] =>
      key === 'cuda.extraFlags' ? [['link.deviceFlags', value]] : [],
    );
  if (words.length > 0) report.changed(write, t`The linker options ${words.join(' ')} are passed only to MSVC.`);
  return [['link.msvcFlags', words]];
}

function assignmentsOf(write: Write, context: TranslationContext): Assignment[] {
  const { tool, text } = write;
  const { macros, report } = context;
  const name = SYNONYMS.get(write.name.toLowerCase()) ?? write.name;
  const value = macros.concrete(text).trim();
  if (tool === 'UserMacros') return [['macros', { [name]: toSlashes(unescaped(text)) }]];
  if (text.trim() === '' || /^(InheritFromHost|Inherit)$/i.test(value)) return [];
  if (name === 'Command' && tool === 'CustomBuild') return customBuild(write, context);
  if (name === 'Command' && /Event$|BuildStep$/.test(tool)) {
    const key = KEYS.get(tool.toLowerCase()) ?? (tool === 'PreLinkEvent' ? 'build.before' : 'build.after');
    return steps(key, scriptLines(unescaped(text)), write, context);
  }
  if (/^(CLRSupport|ManagedExtensions)$/.test(name) && !/^(false|0)$/.test(value))
    report.warn(write, t`This is C++/CLI, which only Visual Studio can build.`);
  if (name === 'NvccCompilation') return /^(compile|0)$/i.test(value) ? [] : notLinked(value, write, report);
  if (/^Arch\d$/.test(name)) return value === '0' ? [] : [['cuda.architectures', [`sm_${value.replace(/\D/g, '')}`]]];
  if (/^Additional(Compiler)?Options$/.test(name) && TOOLS.test(tool))
    return additionalOptions({ ...write, name }, context);
  const msvc = MSVC_ONLY.get(`${name}=${value}`);
  if (msvc) return [msvc];
  const files = () => entriesOf(text).flatMap((entry) => context.paths.repair(entry, 'other', write) ?? []);
  if (name === 'ModuleDefinitionFile') return [['link.msvcFlags', files().map((file) => `/DEF:${file}`)]];
  if (name === 'ForcedIncludeFiles') {
    report.warn(write, t`${value} is force-included only with MSVC.`, t`Elsewhere, add -include to "host.extraFlags".`);
    return [['host.msvcFlags', files().map((file) => `/FI${file}`)]];
  }

  const key = propertyOf(tool, name);
  if (key === undefined) {
    const isSetting = !BOOKKEEPING.test(name) && !(tool === '' && macros.used.has(name.toLowerCase()));
    if (isSetting)
      report.list(write, 'import-dropped', t`Settings with no counterpart`, tool ? `${tool}.${name}` : name);
    return [];
  }
  if (key === 'link.libraries') return libraries(write, context);
  if (key === 'cuda.architectures') return [[key, architecturesIn(value)]];
  if (key === 'run.arguments') return [[key, splitWindowsWords(unescaped(text))]];
  if (key === 'run.environment') {
    const variables = scriptLines(text).flatMap((line) => (/^(?!PATH=)\w+=/i.test(line) ? [line.split(/=(.*)/s)] : []));
    if (/^PATH=/im.test(text))
      report.dropped(write, t`The debugger's PATH: library directories are searched for DLLs.`);
    return [[key, Object.fromEntries(variables.map(([variable = '', setting = '']) => [variable, setting]))]];
  }
  const { kind } = PROPERTIES[key].type;
  if (kind === 'list') return [[key, entriesOf(text)]];
  return [[key, kind === 'path' ? text : scalarOf(key, key === 'filter' ? toSlashes(value) : value)]];
}

/** What every value goes through, whether it was an element or an option on a command line. */
function portable([key, value]: Assignment, write: Write, { paths, report, macros }: TranslationContext): Assignment[] {
  const { type } = PROPERTIES[key];
  const repair = (entry: string) => paths.repair(entry, PATH_USES[key] ?? 'other', write) ?? [];
  if (type.kind === 'path' && typeof value === 'string') return [repair(value)].flat().map((file) => [key, file]);
  if (!Array.isArray(value) || type.kind !== 'list') return [[key, value]];
  if (type.item === 'path') return [[key, value.flatMap(repair)]];
  if (type.item === 'architecture') {
    const isObsolete = (name: string) =>
      architectureNumber(name) < OLDEST_ARCHITECTURE || architectureNumber(name) === 101;
    const obsolete = value.filter(isObsolete).join(', ');
    if (obsolete)
      report.changed(write, t`Current toolkits refuse ${obsolete}. In its place is auto: this machine's GPU.`);
    return [[key, value.map((name) => (isObsolete(name) ? 'auto' : name))]];
  }
  if (type.item !== 'define') return [[key, value]];
  return value.map((written): Assignment => {
    const define = (/^\w+=/.test(written) ? written : macros.flatten(written))
      .replace(/^"(.*)"$/, '$1')
      .replaceAll('\\"', '"');
    if (!WINDOWS_DEFINE.test(define)) return [key, [define]];
    report.list(write, 'import-changed', t`Defined only with MSVC`, define);
    return ['host.msvcFlags', [`/D${define}`]];
  });
}

export function translate(write: Write, context: TranslationContext): Assignment[] {
  const assignments = assignmentsOf(write, context).flatMap((one) => portable(one, write, context));
  return assignments.filter(([key, value]) => {
    const section = sectionOf([[key, value]]);
    const problem = findSheetProblem(
      PROPERTIES[key].scope === 'only-file' ? { files: { any: section } } : section,
      'project',
    );
    if (problem) context.report.dropped(write, `${write.name} ${JSON.stringify(value)}: ${problem.message}.`);
    return !problem;
  });
}
