/** Evaluates an MSBuild project for one configuration, in MSBuild's order: properties, definitions, then items. */
import { realpathSync } from 'node:fs';
import path from 'node:path';
import { globSync } from 'tinyglobby';
import { t } from '../../../protocol/i18n';
import { toSlashes } from '../../project/macros';
import { holds } from './conditions';
import { MacroTable, SYSTEM_MACRO } from './macro-table';
import type { Report } from './report';
import { findFrom, isFile, relativeTo } from './windows-paths';
import { invalidProject, type Element, type Place } from './xml';

/** One assignment to a property, or to a tool's metadata. */
export interface Write extends Place {
  /** Such as ClCompile. Empty for a property, and UserMacros for a user macro. */
  tool: string;
  name: string;
  /** Expanded, less the reference to its earlier value. */
  text: string;
  inherits: boolean;
}

export interface Item extends Place {
  tool: string;
  /** Expanded. */
  include: string;
  writes: Write[];
}

export interface Evaluation {
  macros: MacroTable;
  writes: Write[];
  items: Item[];
  /** The imported files, weakest first. */
  sheets: string[];
}

export interface EvaluationRequest {
  /** The project, and the files that Visual Studio reads with it. */
  documents: Element[];
  configuration: string;
  platform: string;
  solution: string | undefined;
  report: Report;
  load(file: string): Promise<Element>;
}

const BUILT_IN_IMPORT = /(^|[\\/])(Microsoft\.[^\\/]*|CUDA [^\\/]*|UpgradeFrom\w+)\.(vsprops|props|targets)$/i;
const SEARCH_PATH = /^((External)?Include|Library)Path$/i;
const IS_FIXED = /^(Configuration|Platform|ProjectDir|SheetDir)$/i;
/** Build steps have these too, and they then name what Warpbench built. */
const TARGET_MACRO = /(\$\((?:OutDir|Target(?:Dir|Path|FileName|Name))\))/;
const ITEM_ATTRIBUTES = /^(Include|Exclude|Remove|Update|Condition|Label)$/;

export const unescaped = (text: string): string =>
  text.replace(/%([2-7][\da-f])/gi, (_, code: string) => String.fromCharCode(parseInt(code, 16)));

export const sameElement = (a: Write, b: Write): boolean =>
  a.tool === b.tool && a.name.toLowerCase() === b.name.toLowerCase();

function createMacros(file: string, { configuration, platform, solution = file, report }: EvaluationRequest) {
  const macros = new MacroTable(path.dirname(file), configuration, report);
  const { name, base } = path.parse(file);
  const solutionDir = `${macros.fixedPath(path.dirname(solution))}/`;
  const own = `${platform === 'Win32' ? '' : `${platform}/`}$(Configuration)/`;
  const values = {
    'Configuration ConfigurationName': '$(Configuration)',
    'Platform PlatformName PlatformTarget': platform,
    'ProjectDir InputDir': '$(ProjectDir)/',
    MSBuildProjectDirectory: '$(ProjectDir)',
    'ProjectName MSBuildProjectName TargetName': name,
    'ProjectFileName MSBuildProjectFile': base,
    PlatformArchitecture: platform === 'Win32' ? '32' : '64',
    SolutionDir: solutionDir,
    SolutionName: path.parse(solution).name,
    'OutDir TargetDir': solutionDir + own,
    IntDir: own,
    OS: 'Windows_NT',
    VisualStudioVersion: '17.0',
  };
  for (const [names, value] of Object.entries(values)) for (const one of names.split(' ')) macros.set(one, value);
  return macros;
}

function wellKnownMetadata(include: string): Map<string, string> {
  const { dir, name, ext } = path.posix.parse(toSlashes(include));
  const folder = dir && `${dir}/`;
  return new Map(
    Object.entries({ identity: include, fullpath: include, filename: name, extension: ext, relativedir: folder }),
  );
}

export async function evaluate(request: EvaluationRequest): Promise<Evaluation> {
  const { documents, report } = request;
  const macros = createMacros(documents[0]?.file ?? '', request);
  const [writes, sheets, groups]: [Write[], string[], Element[]] = [[], [], []];
  let items: Item[] = [];
  const valueOf = (text: string, place: Place) => macros.concrete(macros.expand(text, place));
  const applies = (element: Element) =>
    holds(element.attributes.Condition ?? '', element, {
      valueOf: (text) => unescaped(valueOf(text, element)),
      exists: (file) => file.trim() !== '' && findFrom(macros.folder, file.trim()) !== undefined,
    });

  function setProperty(element: Element, isUserMacro: boolean): void {
    const { name, file, line, text } = element;
    if (IS_FIXED.test(name)) return;
    if (SEARCH_PATH.test(name)) {
      const own = text.replace(new RegExp(String.raw`\$\(${name}\)`, 'gi'), ';');
      writes.push({ file, line, tool: '', name, text: macros.expand(own, element), inherits: own !== text });
      return;
    }
    const value = macros.expand(text, element);
    const macro = isUserMacro ? macros.setUserMacro(name, value) : undefined;
    if (!isUserMacro) macros.set(name, value);
    if (name === 'ProjectName') macros.set('TargetName', value);
    const tool = macro === undefined ? '' : 'UserMacros';
    writes.push({ file, line, tool, name, text: macro ?? value, inherits: false });
  }

  function matches(folder: string, written: string): string[] {
    const pattern = toSlashes(written.includes(macros.folder) ? relativeTo(folder, written) : written);
    const options = { cwd: folder, absolute: true, caseSensitiveMatch: false, expandDirectories: false, deep: 16 };
    return path.win32.isAbsolute(pattern)
      ? []
      : globSync(pattern, options)
          .map((file) => path.resolve(file))
          .sort();
  }

  async function importFile(element: Element, file: string, chain: string[]): Promise<void> {
    const identity = realpathSync(file);
    if (chain.includes(identity)) {
      const names = [...chain.slice(chain.indexOf(identity)), identity].map((one) => path.basename(one));
      throw invalidProject(element, t`${path.basename(file)} imports itself: ${names.join(' -> ')}.`);
    }
    if (sheets.includes(file)) return;
    await readProperties(await request.load(file), [...chain, identity]);
    sheets.push(file);
  }

  async function follow(element: Element, chain: string[]): Promise<void> {
    const written = element.attributes.Project ?? '';
    const [target, folder] = [unescaped(valueOf(written, element)).trim(), path.dirname(element.file)];
    if (BUILT_IN_IMPORT.test(target)) return;
    if (SYSTEM_MACRO.test(target))
      return report.dropped(element, t`The import of ${written}, a part of Visual Studio.`);
    for (const file of target.includes('*') ? matches(folder, target) : [findFrom(folder, target)]) {
      if (file && isFile(file)) await importFile(element, file, chain);
      else report.warn(element, t`The imported file ${written} is not here, so its settings are missing.`);
    }
  }

  async function readProperties(parent: Element, chain: string[]): Promise<void> {
    for (const element of parent.children) {
      const { name, attributes, children } = element;
      if (name === 'ItemGroup' || name === 'ItemDefinitionGroup') groups.push(element);
      else if (name === 'Target') report.dropped(element, t`The MSBuild target ${attributes.Name}.`);
      else if (!applies(element)) continue;
      else if (name === 'Import') await follow(element, chain);
      else if (name === 'ImportGroup') await readProperties(element, chain);
      else if (name === 'Choose') await readProperties(children.find(applies) ?? { ...element, children: [] }, chain);
      else if (name === 'PropertyGroup')
        for (const child of children) if (applies(child)) setProperty(child, attributes.Label === 'UserMacros');
    }
  }

  function metadataOf(owner: Element, earlier: Write[], include?: string): Write[] {
    const tool = /cuda/i.test(owner.name) && owner.name !== 'CudaLink' ? 'CudaCompile' : owner.name;
    const known = include === undefined ? undefined : wellKnownMetadata(include);
    const asAttributes = Object.entries(owner.attributes)
      .filter(([name]) => !ITEM_ATTRIBUTES.test(name))
      .map(([name, text = '']) => ({ ...owner, name, text, attributes: {} }));
    const own: Write[] = [];
    const current = (name: string) =>
      [...earlier, ...own].findLast((write) => write.tool === tool && write.name.toLowerCase() === name)?.text;
    for (const element of [...asAttributes, ...owner.children].filter(applies)) {
      const { name, file, line } = element;
      let inherits = false;
      const text = element.text.replace(/%\((?:\w+\.)?(\w+)\)/g, (reference, other: string) => {
        const key = other.toLowerCase();
        if (key !== name.toLowerCase()) return known?.get(key) ?? current(key) ?? (known ? '' : reference);
        inherits = true;
        return '';
      });
      const parts = tool.endsWith('Event') ? text.split(TARGET_MACRO) : [text];
      const expanded = parts.map((part, index) => (index % 2 === 0 ? macros.expand(part, element) : part));
      own.push({ file, line, tool, name, text: expanded.join(''), inherits });
    }
    return own;
  }

  function listed(element: Element, attribute: string): string[] {
    const entries = macros.expand(element.attributes[attribute] ?? '', element).split(';');
    return entries
      .map((entry) => entry.trim())
      .filter(Boolean)
      .flatMap((entry) =>
        entry.includes('*')
          ? matches(macros.folder, macros.concrete(entry)).map((file) => relativeTo(macros.folder, file))
          : [unescaped(entry)],
      );
  }

  function readItem(element: Element): void {
    const identity = (include: string) =>
      path.resolve(macros.folder, toSlashes(macros.concrete(include))).toLowerCase();
    const among = (attribute: string) => {
      const named = new Set(listed(element, attribute).map(identity));
      return (include: string) => named.size > 0 && named.has(identity(include));
    };
    const [isExcluded, isRemoved, isUpdated] = [among('Exclude'), among('Remove'), among('Update')];
    const { name: tool, file, line } = element;
    items = items.filter((item) => item.tool !== tool || !isRemoved(item.include));
    for (const item of items.filter((one) => one.tool === tool && isUpdated(one.include)))
      item.writes.push(...metadataOf(element, [...writes, ...item.writes], item.include));
    for (const include of listed(element, 'Include').filter((one) => !isExcluded(one)))
      items.push({ file, line, tool, include, writes: metadataOf(element, writes, include) });
  }

  for (const document of documents) await readProperties(document, [realpathSync(document.file)]);
  const contents = (name: string) =>
    groups.filter((group) => group.name === name && applies(group)).flatMap(({ children }) => children.filter(applies));
  for (const definition of contents('ItemDefinitionGroup')) writes.push(...metadataOf(definition, writes));
  contents('ItemGroup').forEach(readItem);
  return { macros, writes, items, sheets };
}
