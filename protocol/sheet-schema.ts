import { z } from 'zod';
import { zhCN } from 'zod/locales';
import { anyOf, language, sentences, t } from './i18n';
import { launchNameSchema, launchSchema, type WrittenLaunch } from './launch';
import { PROPERTIES, PROPERTY_KEYS, type PropertyKey } from './properties';
import type { ListItem, PropertyScope, PropertyType, WrittenValue } from './property-types';

// For the mistakes that have no message of ours.
if (language() === 'zh-CN') z.config(zhCN());

export const SHEET_VERSION = 1;

export type SheetKind = 'project' | 'sheet';

/** One layer of a valid sheet. Properties are nested by their dotted keys: read them with `writtenValue`. */
export interface Section {
  launches?: Record<string, WrittenLaunch>;
  configurations?: Record<string, Section>;
  [group: string]: unknown;
}

export interface Sheet extends Section {
  sheets?: string[];
  files?: Record<string, Section>;
}

export function writtenValue(section: Section, key: PropertyKey): WrittenValue | undefined {
  const [group = '', member] = key.split('.');
  const value = member === undefined ? section[group] : (section[group] as Section | undefined)?.[member];
  return value as WrittenValue | undefined;
}

const oneLine = z.string(t`Expected text in quotes`).regex(/^[^\n\r\0]*$/, t`Expected one line of text`);
const filled = oneLine.min(1, t`Expected some text`);

const ITEMS: Record<ListItem, z.ZodString> = {
  text: oneLine,
  path: filled,
  pattern: filled,
  command: filled,
  library: filled.regex(/^[^-]/, t`Expected a name such as cublas, without -l`),
  define: oneLine.regex(/^[A-Za-z_]\w*(\([\w\s,.]*\))?(=.*)?$/, t`Expected NAME or NAME=value`),
  architecture: oneLine.regex(
    /^(auto|(sm|compute)_\d{2,3}[af]?)$/,
    t`Expected auto, or a name like sm_90 or compute_90`,
  ),
};

function valueSchema(type: PropertyType): z.ZodType {
  switch (type.kind) {
    case 'boolean':
      return z.boolean(t`Expected true or false`);
    case 'integer': {
      const error = t`Expected a whole number from ${type.min} to ${type.max}`;
      return z.int(error).min(type.min, error).max(type.max, error);
    }
    case 'choice':
      return z.enum(type.choices, t`Expected ${anyOf(type.choices.map((choice) => `"${choice}"`))}`);
    case 'text':
    case 'path':
      return oneLine;
    case 'list': {
      const items = z.array(ITEMS[type.item]);
      return z.union([items, z.strictObject({ replace: items })], t`Expected a list of texts, or {"replace": [...]}`);
    }
    case 'map':
      return z.record(z.string().regex(/^[A-Za-z_]\w*$/, t`Expected a name of letters, digits and _`), oneLine);
  }
}

function propertyShape(scopes: PropertyScope[]): Record<string, z.ZodType> {
  const shape: Record<string, z.ZodType> = {};
  const groups: Record<string, Record<string, z.ZodType>> = {};
  for (const key of PROPERTY_KEYS) {
    const { type, scope, label, help } = PROPERTIES[key];
    if (!scopes.includes(scope)) continue;
    const schema = valueSchema(type)
      .describe(sentences(t`${label}.`, help))
      .optional();
    const [group = '', member] = key.split('.');
    if (member === undefined) shape[group] = schema;
    else (groups[group] ??= {})[member] = schema;
  }
  for (const [group, members] of Object.entries(groups)) shape[group] = z.strictObject(members).optional();
  return shape;
}

const configurationNameSchema = z
  .string()
  .regex(/^[\p{L}\p{N}][\p{L}\p{N} _+-]*$/u, t`A configuration name has letters, digits, spaces, _, + and -`);

function configurable(shape: Record<string, z.ZodType>) {
  const configurations = z.record(configurationNameSchema, z.strictObject(shape));
  return { ...shape, configurations: configurations.describe(t`Values for one configuration only.`).optional() };
}

function createSchema(kind: SheetKind) {
  const launches = z
    .record(launchNameSchema, launchSchema)
    .describe(t`Named launch sizes.`)
    .optional();
  const shared = {
    $schema: z.string().optional(),
    version: z.literal(SHEET_VERSION, t`Expected ${SHEET_VERSION}`).optional(),
    sheets: z
      .array(filled)
      .describe(t`Property sheets that this file inherits from, weakest first.`)
      .optional(),
    ...configurable({ ...propertyShape(['file', 'target']), launches }),
  };
  if (kind === 'sheet') return z.strictObject(shared);
  const file = z.strictObject(configurable(propertyShape(['file', 'only-file'])));
  const files = z
    .record(filled, file)
    .describe(t`Values for one source file only.`)
    .optional();
  return z.strictObject({ ...shared, ...propertyShape(['project']), files });
}

const schemas: Partial<Record<SheetKind, z.ZodType>> = {};

export function sheetSchema(kind: SheetKind): z.ZodType {
  return (schemas[kind] ??= createSchema(kind));
}

export function sheetJsonSchema(kind: SheetKind): Record<string, unknown> {
  const schema = z.toJSONSchema(sheetSchema(kind), { target: 'draft-7' });
  return { ...schema, allowComments: true, allowTrailingCommas: true };
}
