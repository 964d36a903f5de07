/** One configuration of one project, as the values of its sheets, of itself and of its files. */
import path from 'node:path';
import { STANDARD_CONFIGURATIONS } from '../../../protocol/build';
import { isHeaderFile, isSourceFile } from '../../../protocol/file-kinds';
import { t } from '../../../protocol/i18n';
import { PROPERTIES, PROPERTY_KEYS } from '../../../protocol/properties';
import type { Assignment } from '../options';
import type { Configuration } from './configurations';
import { sameElement, type Evaluation, type Item, type Write } from './evaluate';
import { layerValues, type Setting } from './inheritance';
import { anchorOf } from './path-repair';
import type { Values } from '../sheet-text';
import { translate, type TranslationContext } from './translate';
import { findFrom, isFile, isWindowsAbsolute } from './windows-paths';

export interface Converted {
  /** By the Visual Studio file, weakest first. */
  sheets: Map<string, Values>;
  project: Values;
  /** By path, for those whose place is known. */
  files: Map<string, Values>;
  sources: string[];
  /** The Visual Studio projects that it refers to. */
  references: string[];
}

const COMPILED = /^(ClCompile|CustomBuild)$|cuda/i;
const NOT_FILES = /^(ProjectConfiguration|Filter|BuildMacro|ProjectReference|PropertyPageSchema|AvailableItemName)$/;

const isForFile = ([key]: Assignment) => PROPERTIES[key].scope.endsWith('file');
const only = (settings: Setting[], isWanted: (assignment: Assignment) => boolean) =>
  settings.map((setting) => ({ ...setting, assignments: setting.assignments.filter(isWanted) }));

/** What Visual Studio does unasked, where Warpbench would do otherwise. */
function implied(
  { writes, macros }: Evaluation,
  { name, configuration }: Configuration,
  isSheet: boolean,
): Assignment[] {
  if (isSheet) return [];
  const usesDebugLibraries = writes.findLast((write) => write.name === 'UseDebugLibraries')?.text;
  const isDebug = usesDebugLibraries ? usesDebugLibraries === 'true' : /debug/i.test(configuration);
  const debugging = PROPERTY_KEYS.flatMap((key): Assignment[] => {
    const { debugDefault } = PROPERTIES[key];
    return debugDefault !== undefined && isDebug && !STANDARD_CONFIGURATIONS.includes(name)
      ? [[key, debugDefault]]
      : [];
  });
  const target = macros.concrete(macros.expand('$(TargetName)', { file: '', line: null }));
  return [['name', target.replace(/[\\/\p{Cc}]|^\.+$/gu, '_')], ...debugging];
}

export function convert(
  evaluation: Evaluation,
  configuration: Configuration,
  context: TranslationContext & { file: string; isSheet: boolean },
): Converted {
  const { writes, items, macros } = evaluation;
  const { paths, report } = context;
  const translated = (own: Write[]) => own.map((write): Setting => ({ write, assignments: translate(write, context) }));
  const isShared = (write: Write) => write.tool !== 'CustomBuild' && write.name !== 'TargetName';
  const shared = translated(writes.filter(isShared));
  if (!context.isSheet && !writes.some(({ name }) => name === 'LanguageStandard'))
    report.changed(
      { file: context.file, line: null },
      t`No C++ standard is named, so it is ${PROPERTIES.standard.default}. Visual Studio would use c++14 or older.`,
    );
  const fromItems: Assignment[] = [];
  const fileSettings = new Map<string, Setting[]>();
  const [sources, references]: [string[], string[]] = [[], []];

  function addFile(item: Item): void {
    const isCompiled = COMPILED.test(item.tool) && !isHeaderFile(item.include);
    const written = paths.repair(item.include, isCompiled ? 'source' : 'other', item);
    if (written === undefined) return;
    const rest = anchorOf(macros.flatten(written))?.rest;
    const file = rest === undefined ? undefined : findFrom(macros.folder, macros.concrete(rest));
    const definitions = item.tool === 'CustomBuild' ? writes.filter(({ tool }) => tool === item.tool) : [];
    const own = translated([...definitions, ...item.writes]);
    const callsNvcc = own.some(({ assignments }) =>
      assignments.some(([key, value]) => key === 'compileAs' && value === 'cuda'),
    );
    const isCuda = /cuda/i.test(item.tool) || callsNvcc;
    if (isCompiled && (isCuda || isSourceFile(written))) {
      if (file ? isFile(file) : !isWindowsAbsolute(macros.flatten(written)) && !/^\$\((?!SdkDir)/.test(written))
        sources.push(written);
      else report.warn(item, t`${item.include} was not found, so it is left out.`);
    } else if (item.tool === 'ResourceCompile') report.dropped(item, t`${item.include}: resources are not compiled.`);
    fromItems.push(...own.flatMap(({ assignments }) => assignments.filter((one) => !isForFile(one))));
    if (!file) return;
    const language: Setting[] =
      isCompiled && isCuda ? [{ assignments: [['compileAs', /\.cu$/i.test(file) ? 'auto' : 'cuda']] }] : [];
    fileSettings.set(file, [...(fileSettings.get(file) ?? []), ...only(own, isForFile), ...language]);
  }

  for (const item of items) {
    if (!NOT_FILES.test(item.tool) && item.tool !== 'Reference') addFile(item);
    if (item.tool !== 'ProjectReference') continue;
    const found = findFrom(macros.folder, macros.concrete(item.include));
    if (found && isFile(found) && /\.vcx?proj$/i.test(found)) references.push(found);
    else report.warn(item, t`The reference to ${item.include} is left out: it is missing, or is not a C++ project.`);
  }

  const inherited: Setting[] = [];
  const layer = (own: Setting[]) => {
    const values = layerValues(inherited, own, configuration.name);
    inherited.push(...own);
    return values;
  };
  const fitsAnywhere = ([key]: Assignment) => /^(file|target)$/.test(PROPERTIES[key].scope);
  const sheetOf = ({ write }: Setting) => evaluation.sheets.find((sheet) => sheet === write?.file);
  const strengthOf = ({ file }: Write) =>
    evaluation.sheets.includes(file) ? evaluation.sheets.indexOf(file) : Infinity;
  // A sheet overrules what was set before it was imported.
  const current = shared.filter(
    ({ write }, index) =>
      !shared
        .slice(index + 1)
        .some(
          (later) =>
            write &&
            later.write?.inherits === false &&
            sameElement(later.write, write) &&
            strengthOf(write) > strengthOf(later.write),
        ),
  );
  const sheets = new Map(
    evaluation.sheets.map((sheet) => [
      sheet,
      layer(
        only(
          current.filter((one) => sheetOf(one) === sheet),
          fitsAnywhere,
        ),
      ),
    ]),
  );
  const fromSheets = new Set(inherited.flatMap(({ assignments }) => assignments.map(([key]) => key)));
  const identity = context.isSheet
    ? []
    : shared.flatMap(({ assignments }) => assignments.filter(([key]) => PROPERTIES[key].scope === 'project'));
  const project = layer([
    { assignments: implied(evaluation, configuration, context.isSheet).filter(([key]) => !fromSheets.has(key)) },
    { assignments: [...fromItems, ...identity] },
    ...only(
      current.filter((one) => !sheetOf(one)),
      fitsAnywhere,
    ),
  ]);
  const isExcluded = shared.some(({ assignments }) => assignments.some(([key, value]) => key === 'exclude' && value));
  const files = new Map(
    [...fileSettings].map(([file, own]) => {
      const excluded: Setting[] =
        isExcluded && path.extname(file) === '.cu' ? [{ assignments: [['exclude', true]] }] : [];
      return [file, layerValues(inherited, [...excluded, ...own], configuration.name)];
    }),
  );
  return { sheets, project, files, sources: [...new Set(sources)], references };
}
