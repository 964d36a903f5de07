/** What the property form shows, and how its edits reach the files. */
import { existsSync } from 'node:fs';
import path from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { STANDARD_CONFIGURATIONS } from '../../protocol/build';
import { t } from '../../protocol/i18n';
import { DEFAULT_LAUNCH, type Launch } from '../../protocol/launch';
import type { FieldState, LaunchState, PageAddress, PropertyEdit, PropertyPage } from '../../protocol/project';
import { PROPERTIES, PROPERTY_KEYS, type PropertyKey } from '../../protocol/properties';
import { listParts, type PropertyScope, type WrittenValue } from '../../protocol/property-types';
import { writtenValue } from '../../protocol/sheet-schema';
import { readForEditing, saveEdits } from '../text/edited-file';
import { UserError } from '../user-error';
import { configure } from './configured';
import { removeIfEmpty, setJsonValue } from './json-edit';
import { layersFor, type Layer } from './layers';
import { configurationNames, loadProject, locateProject, type Drafts, type Project } from './project';
import { defaultValue, listLayers } from './resolve';
import { EMPTY_SHEET_TEXT } from './sheet-document';

interface Stack {
  weaker: Layer[];
  own: Layer;
  stronger: Layer[];
}

/** A sheet that lies beside no project of its own is shown as if an empty project used it. */
async function loadFor({ folder, sheet }: PageAddress, drafts?: Drafts): Promise<Project> {
  const location = await locateProject(folder);
  const project = await loadProject(location, drafts);
  const isAlone =
    sheet && path.dirname(sheet) === location.folder && !project.sheets.some(({ file }) => file === sheet);
  if (!isAlone) return project;
  const user = JSON.stringify({ sheets: [path.basename(sheet).replaceAll('$(', () => '$$(')] });
  return loadProject(location, new Map([...(drafts ?? []), [location.file, user]]));
}

function stackOf(project: Project, { sheet, source, configuration }: PageAddress): Stack {
  const layers = layersFor(project, { configuration, source });
  const position = layers.findLastIndex(({ document }) => document?.file === (sheet ?? project.file));
  const own = layers[position];
  if (!own)
    throw new UserError('not-inherited', t`The project does not use this sheet. Add it on the Sheets page.`, {
      file: sheet,
    });
  const isOwn = (layer: Layer) => layer.document === own.document && isDeepStrictEqual(layer.keyPath, own.keyPath);
  const stronger = (configuration === null ? configurationNames(project) : [configuration]).flatMap((name) => {
    const all = layersFor(project, { configuration: name, source });
    return all.slice(all.findIndex(isOwn) + 1);
  });
  return { weaker: layers.slice(0, position), own, stronger };
}

/** The state of a value that a stronger layer replaces whole. */
function fieldState<Value>(
  stack: Stack,
  fallback: Value,
  read: (layer: Layer) => Value | undefined,
): FieldState<Value> {
  const written = stack.weaker.findLast((layer) => read(layer) !== undefined);
  return {
    own: read(stack.own),
    inherited: [{ value: (written && read(written)) ?? fallback, from: written?.label ?? 'Default' }],
    overriddenBy: [...new Set(stack.stronger.filter((layer) => read(layer) !== undefined).map(({ label }) => label))],
  };
}

function propertyState(stack: Stack, key: PropertyKey, configuration: string | null): FieldState<WrittenValue> {
  const read = (layer: Layer) => writtenValue(layer.section, key);
  const state = fieldState<WrittenValue>(stack, defaultValue(key, configuration), read);
  const { kind } = PROPERTIES[key].type;
  if (kind !== 'list' && kind !== 'map') {
    const differsInDebug = configuration === null && PROPERTIES[key].debugDefault !== undefined;
    const isDefault = state.inherited[0]?.from === 'Default';
    return differsInDebug && isDefault
      ? { ...state, inherited: [{ value: defaultValue(key, null), from: 'Default, except in Debug' }] }
      : state;
  }
  const contributors = listLayers(stack.weaker, key).map((layer) => ({ value: read(layer) ?? [], from: layer.label }));
  const replacing = stack.stronger.filter((layer) => listParts(read(layer)).replaces);
  return {
    own: state.own,
    inherited: contributors.length > 0 ? contributors : state.inherited,
    overriddenBy: [...new Set(replacing.map(({ label }) => label))],
  };
}

function launchStates(stack: Stack): LaunchState[] {
  const namesIn = (layer: Layer) => Object.keys(layer.section.launches ?? {});
  return [...new Set([...stack.weaker, stack.own].flatMap(namesIn))].map((name) => {
    const defaults = { ...DEFAULT_LAUNCH, kernel: name };
    const field = <Field extends keyof Launch>(key: Field) =>
      fieldState(stack, defaults[key], (layer) => layer.section.launches?.[name]?.[key] as Launch[Field] | undefined);
    const fields = {
      kernel: field('kernel'),
      grid: field('grid'),
      block: field('block'),
      sharedBytes: field('sharedBytes'),
    };
    return { name, isOwn: namesIn(stack.own).includes(name), fields };
  });
}

function scopesOf({ source, sheet, configuration }: PageAddress): PropertyScope[] {
  if (source !== undefined) return ['file', 'only-file'];
  return sheet === undefined && configuration === null ? ['file', 'target', 'project'] : ['file', 'target'];
}

export async function readPropertyPage(address: PageAddress): Promise<PropertyPage> {
  const project = await loadFor(address);
  const stack = stackOf(project, address);
  const keys = PROPERTY_KEYS.filter((key) => scopesOf(address).includes(PROPERTIES[key].scope));
  return {
    file: address.sheet ?? project.file,
    configurations: configurationNames(project),
    sheets: project.sheets.map(({ file }) => file),
    ownSheets: stack.own.document?.sheet.sheets ?? [],
    properties: Object.fromEntries(keys.map((key) => [key, propertyState(stack, key, address.configuration)])),
    launches: address.source === undefined ? launchStates(stack) : [],
  };
}

function editedText(text: string, keyPath: (string | number)[], value: unknown): string {
  let result = setJsonValue(text, keyPath, value);
  // An empty launch or configuration still declares its name.
  const declaresName = (length: number) =>
    keyPath[length - 2] === 'launches' ||
    (keyPath[0] === 'configurations' && length === 2 && !STANDARD_CONFIGURATIONS.includes(String(keyPath[1])));
  for (let length = keyPath.length - 1; value === undefined && length > 0 && !declaresName(length); length--) {
    result = removeIfEmpty(result, keyPath.slice(0, length));
  }
  return result;
}

/** What every configuration says when resolved: the first fault, or nothing. */
function firstFault(project: Project, source: string | undefined): UserError | undefined {
  try {
    for (const configuration of configurationNames(project)) {
      configure(project, { configuration }).settingsOf(source ?? project.file);
    }
    return undefined;
  } catch (error) {
    if (error instanceof UserError) return error;
    throw error;
  }
}

/** What the page's file would hold after the edit. */
export function textAfterEdit(project: Project, address: PageAddress, { keyPath, value }: PropertyEdit): string {
  const { own } = stackOf(project, address);
  return editedText(own.document?.text ?? EMPTY_SHEET_TEXT, [...own.keyPath, ...keyPath], value);
}

export async function editProperty(address: PageAddress, edit: PropertyEdit): Promise<void> {
  const location = await locateProject(address.folder);
  const file = address.sheet ?? location.file;
  const before = existsSync(file) ? await readForEditing(file) : undefined;
  const original = before?.text ?? EMPTY_SHEET_TEXT;
  const project = await loadFor(address, new Map([[file, original]]));
  const text = textAfterEdit(project, address, edit);
  if (text === original) return;
  const fault = firstFault(await loadFor(address, new Map([[file, text]])), address.source);
  // A fault that was there already, such as a macro missing on this machine, must not block its own repair.
  if (fault && fault.message !== firstFault(project, address.source)?.message) throw fault;
  const format = before?.format ?? { encoding: 'utf-8', bom: false, mixedLineEnds: false };
  await saveEdits({ path: file, text, format, replaces: before?.version ?? '' });
}
