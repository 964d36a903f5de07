import path from 'node:path';
import type { JSONPath } from 'jsonc-parser';
import type { Section } from '../../protocol/sheet-schema';
import { posixPath } from '../paths';
import { toSlashes } from './macros';
import type { Project } from './project';
import type { SheetDocument } from './sheet-document';

export interface Layer {
  section: Section;
  /** Relative paths in the layer start here. */
  folder: string;
  /** Null for `--set`. */
  document: SheetDocument | null;
  /** Where the section is, or would be, in its document. */
  keyPath: JSONPath;
  /** "Project, Debug". */
  label: string;
}

export interface Selection {
  /** Null leaves out every configuration's values. */
  configuration: string | null;
  source?: string;
  /** From `--set`, in order. Each has the shape of a project file. */
  overrides?: Section[];
}

const writtenKeys = new WeakMap<object, { folder: string; bySource: Map<string, string> }>();

/** Worked out once, since every source of a project asks. Of two spellings, the first counts. */
function keysBySource({ folder }: Project, files: object): Map<string, string> {
  const known = writtenKeys.get(files);
  if (known?.folder === folder) return known.bySource;
  const keys = Object.keys(files).reverse();
  const bySource = new Map(keys.map((key) => [path.resolve(folder, toSlashes(key)), key]));
  writtenKeys.set(files, { folder, bySource });
  return bySource;
}

/** The key under `files` for a source, however the user spelled it. */
function fileKey(project: Project, files: object | undefined, source: string): string {
  const written = files && keysBySource(project, files).get(source);
  return written ?? posixPath(path.relative(project.folder, source));
}

function child(layer: Layer, group: 'configurations' | 'files', name: string, label: string): Layer {
  const members = (layer.section[group] ?? {}) as Record<string, Section>;
  const section = (Object.hasOwn(members, name) && members[name]) || {};
  return { ...layer, section, keyPath: [...layer.keyPath, group, name], label };
}

/** Weakest first. Layers that set nothing are listed too, since they are where an edit would go. */
export function layersFor(project: Project, { configuration, source, overrides = [] }: Selection): Layer[] {
  const configured = (layer: Layer) =>
    configuration === null
      ? [layer]
      : [layer, child(layer, 'configurations', configuration, `${layer.label}, ${configuration}`)];
  const withFile = (layer: Layer) => {
    if (source === undefined) return configured(layer);
    const key = fileKey(project, layer.section.files as object | undefined, source);
    return [...configured(layer), ...configured(child(layer, 'files', key, path.basename(source)))];
  };
  const root = (document: SheetDocument, label: string): Layer => ({
    section: document.sheet,
    folder: path.dirname(document.file),
    document,
    keyPath: [],
    label,
  });
  return [
    ...project.sheets.flatMap((sheet) => configured(root(sheet, path.basename(sheet.file)))),
    ...withFile(root(project.document, 'Project')),
    ...overrides.flatMap((section) =>
      withFile({ section, folder: project.folder, document: null, keyPath: [], label: '--set' }),
    ),
  ];
}
