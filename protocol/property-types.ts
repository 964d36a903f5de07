/** Who receives a flag. `gcc` also stands for clang, which takes the same ones. */
export type FlagTarget = 'nvcc' | 'gcc' | 'msvc' | 'gccLink' | 'msvcLink' | 'deviceLink';

export const PAGES = [
  'General',
  'C/C++',
  'CUDA',
  'Host',
  'Linker',
  'Libraries',
  'Build Steps',
  'Run',
  'Remote',
  'Macros',
  'CMake',
] as const;
export type Page = (typeof PAGES)[number];

/**
 * Where a property may be written. `file`: anywhere. `target`: anywhere but under `files`.
 * `project`: only at the top of the project file. `only-file`: only under `files`.
 */
export type PropertyScope = 'file' | 'target' | 'project' | 'only-file';

export type ListItem = 'text' | 'path' | 'pattern' | 'library' | 'define' | 'architecture' | 'command';

export type PropertyType =
  | { kind: 'boolean' }
  | { kind: 'integer'; min: number; max: number }
  | { kind: 'choice'; choices: readonly string[] }
  | { kind: 'text' }
  | { kind: 'path' }
  | { kind: 'list'; item: ListItem }
  | { kind: 'map' };

export type PropertyValue = boolean | number | string | string[] | Record<string, string>;

/** As written in a sheet, where a list may discard what it inherits. */
export type WrittenValue = PropertyValue | { replace: string[] };

export interface Declaration<Value> {
  page: Page;
  label: string;
  help: string;
  /** The element that holds it in a .vcxproj file. */
  visualStudio?: string;
  scope: PropertyScope;
  default: Value;
  /** The default in the configuration named Debug, where it differs. */
  debugDefault?: Value;
  flags?: Partial<Record<FlagTarget, (value: Value) => string[]>>;
}

export type Property<Value> = Declaration<Value> & { type: PropertyType };

type Empty<Value> = Omit<Declaration<Value>, 'default'> & { default?: Value };

export const toggle = (declaration: Declaration<boolean>): Property<boolean> => ({
  ...declaration,
  type: { kind: 'boolean' },
});

export const integer = (min: number, max: number, declaration: Declaration<number>): Property<number> => ({
  ...declaration,
  type: { kind: 'integer', min, max },
});

export const choice = <const Choice extends string>(
  choices: readonly Choice[],
  declaration: Declaration<NoInfer<Choice>>,
): Property<Choice> => ({ ...declaration, type: { kind: 'choice', choices } });

export const text = (kind: 'text' | 'path', declaration: Empty<string>): Property<string> => ({
  default: '',
  ...declaration,
  type: { kind },
});

export const list = (item: ListItem, declaration: Empty<string[]>): Property<string[]> => ({
  default: [],
  ...declaration,
  type: { kind: 'list', item },
});

export const map = (declaration: Empty<Record<string, string>>): Property<Record<string, string>> => ({
  default: {},
  ...declaration,
  type: { kind: 'map' },
});

/** The items that a written list adds, and whether it discards the inherited ones. */
export function listParts(value: WrittenValue | undefined): { items: string[]; replaces: boolean } {
  if (Array.isArray(value)) return { items: value, replaces: false };
  if (typeof value === 'object' && Array.isArray(value.replace)) return { items: value.replace, replaces: true };
  return { items: [], replaces: false };
}

export const when =
  (...flags: string[]) =>
  (on: boolean) =>
    on ? flags : [];
export const each = (prefix: string) => (items: string[]) => items.map((item) => prefix + item);
export const verbatim = each('');
