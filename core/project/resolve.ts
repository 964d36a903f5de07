import path from 'node:path';
import type { JSONPath } from 'jsonc-parser';
import { escapePath } from 'tinyglobby';
import { t } from '../../protocol/i18n';
import { DEFAULT_LAUNCH, type Launch } from '../../protocol/launch';
import { isLibraryFile } from '../../protocol/link-properties';
import { PROPERTIES, PROPERTY_KEYS, type PropertyKey, type Settings } from '../../protocol/properties';
import { listParts, type ListItem, type PropertyValue } from '../../protocol/property-types';
import { writtenValue } from '../../protocol/sheet-schema';
import { posixPath } from '../paths';
import { UserError } from '../user-error';
import { anchorFlags, latestDefines, withFlagsAsProperties } from './extra-flags';
import type { Layer } from './layers';
import { expandMacros, toSlashes } from './macros';
import { formatKey, sheetError } from './sheet-document';

export interface ResolveContext {
  configuration: string | null;
  /** Built-in macros. They win over the user's, which win over the environment. */
  builtIns: Record<string, string>;
  environment: Record<string, string | undefined>;
}

const MAX_MACRO_CHARACTERS = 32_768;

export function defaultValue(key: PropertyKey, configuration: string | null): PropertyValue {
  const property = PROPERTIES[key];
  return (configuration === 'Debug' ? property.debugDefault : undefined) ?? property.default;
}

export function layerError(layer: Layer, keyPath: JSONPath, message: string): UserError {
  if (!layer.document) return new UserError('usage', t`--set ${formatKey(keyPath)}: ${message}.`);
  return sheetError(layer.document, [...layer.keyPath, ...keyPath], message);
}

/** The layers that a list's items come from: those from the last one that replaces. */
export function listLayers(layers: Layer[], key: PropertyKey): Layer[] {
  const written = layers.filter((layer) => writtenValue(layer.section, key) !== undefined);
  const lastReplacing = written.findLastIndex((layer) => listParts(writtenValue(layer.section, key)).replaces);
  return written.slice(Math.max(lastReplacing, 0));
}

function mapEntries(layer: Layer, key: PropertyKey): [string, string][] {
  return Object.entries((writtenValue(layer.section, key) ?? {}) as Record<string, string>);
}

type Expand = (layer: Layer, keyPath: JSONPath, text: string, escape?: (value: string) => string) => string;

function createExpander(layers: Layer[], { builtIns, environment }: ResolveContext): Expand {
  const definitions = new Map(
    layers.flatMap((layer) => mapEntries(layer, 'macros').map(([name, text]) => [name, { layer, text }] as const)),
  );
  const fixed = new Map(Object.entries(builtIns));
  const variables = new Map(Object.entries(environment));
  const expanded = new Map<string, string | null>();

  function userMacro(name: string): string | undefined {
    const definition = definitions.get(name);
    // An empty macro is a fallback for an environment variable that only some machines have.
    if (!definition || (definition.text === '' && variables.has(name))) return undefined;
    const fail = (message: string) => layerError(definition.layer, ['macros', name], message);
    if (expanded.get(name) === null) throw fail(t`$(${name}) is defined in terms of itself`);
    const known = expanded.get(name);
    expanded.set(name, null);
    const value = known ?? expand(definition.layer, ['macros', name], definition.text);
    if (value.length > MAX_MACRO_CHARACTERS)
      throw fail(t`$(${name}) is longer than ${MAX_MACRO_CHARACTERS} characters`);
    expanded.set(name, value);
    return value;
  }

  const expand: Expand = (layer, keyPath, text, escape = (value) => value) => {
    const lookUp = (name: string) => {
      const value = name === 'SheetDir' ? layer.folder : (fixed.get(name) ?? userMacro(name) ?? variables.get(name));
      return value && escape(value);
    };
    return expandMacros(text, lookUp, (message) => layerError(layer, keyPath, message));
  };
  return expand;
}

/** A folder's name is never a pattern, whatever brackets or stars it holds. */
const literalPattern = (text: string) => escapePath(posixPath(text));

function resolveItem(item: ListItem, layer: Layer, keyPath: JSONPath, text: string, expand: Expand): string {
  // Its macros are expanded when it runs, since some name what the build makes.
  if (item === 'command') return text;
  if (item === 'pattern') {
    const pattern = expand(layer, keyPath, toSlashes(text), literalPattern);
    return path.isAbsolute(pattern) ? pattern : path.posix.join(literalPattern(layer.folder), pattern);
  }
  if (item !== 'path' && item !== 'library') return expand(layer, keyPath, text);
  const value = expand(layer, keyPath, toSlashes(text));
  return item === 'path' || isLibraryFile(value) ? path.resolve(layer.folder, value) : value;
}

function resolveProperty(key: PropertyKey, layers: Layer[], context: ResolveContext, expand: Expand): PropertyValue {
  const { type } = PROPERTIES[key];
  const keyPath = key.split('.');
  const sources = listLayers(layers, key);
  const strongest = sources.at(-1);
  if (!strongest) return defaultValue(key, context.configuration);
  if (type.kind === 'map') {
    const entries = sources.flatMap((layer) =>
      mapEntries(layer, key).map(([name, text]) => [name, expand(layer, [...keyPath, name], text)] as const),
    );
    return Object.fromEntries(entries);
  }
  if (type.kind === 'list') {
    const items = sources.flatMap((layer) => {
      const own = listParts(writtenValue(layer.section, key)).items.map((text, index) =>
        resolveItem(type.item, layer, [...keyPath, index], text, expand),
      );
      return key.endsWith('.extraFlags') ? anchorFlags(own, layer.folder, key === 'cuda.extraFlags') : own;
    });
    return type.item === 'define' ? latestDefines(items) : items;
  }
  const value = writtenValue(strongest.section, key) as PropertyValue;
  if (typeof value !== 'string' || type.kind === 'choice' || value === '') return value;
  return resolveItem(type.kind === 'path' ? 'path' : 'text', strongest, keyPath, value, expand);
}

/** The values that the build uses: layers merged, macros expanded, paths absolute. */
export function resolveSettings(layers: Layer[], context: ResolveContext): Settings {
  const expand = createExpander(layers, context);
  const values = PROPERTY_KEYS.map((key) => [key, resolveProperty(key, layers, context, expand)]);
  return withFlagsAsProperties(Object.fromEntries(values) as Settings);
}

export function resolveLaunches(layers: Layer[]): Map<string, Launch> {
  const launches = new Map<string, Launch>();
  for (const { section } of layers) {
    for (const [name, fields] of Object.entries(section.launches ?? {})) {
      launches.set(name, { ...DEFAULT_LAUNCH, kernel: name, ...launches.get(name), ...fields });
    }
  }
  return launches;
}
