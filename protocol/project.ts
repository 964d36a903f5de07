import { z } from 'zod';
import { isDeviceChoice } from './build';
import { pathSchema } from './files';
import type { Launch } from './launch';
import type { PropertyKey } from './properties';
import type { WrittenValue } from './property-types';
import { request } from './request';

/** What the toolbar and the editor say should be built. */
export const selectionSchema = z.object({
  configuration: z.string().max(200),
  device: z.string().refine(isDeviceChoice),
  activeFile: pathSchema.optional(),
});
export type Selection = z.infer<typeof selectionSchema>;

/** Whose properties: the project's in `folder`, or those of one of its sources or sheets. */
const subjectSchema = z.object({
  folder: pathSchema,
  source: pathSchema.optional(),
  sheet: pathSchema.optional(),
});
export type Subject = z.infer<typeof subjectSchema>;

/** A null configuration is all of them. */
const pageSchema = subjectSchema.extend({ configuration: z.string().max(200).nullable() });
export type PageAddress = z.infer<typeof pageSchema>;

/** Sets a key of the page's own layer. With no value, the key is removed. */
const editSchema = z.object({ keyPath: z.array(z.string()).min(1).max(6), value: z.json().optional() });
export type PropertyEdit = z.infer<typeof editSchema>;

interface Sourced<Value> {
  value: Value;
  /** "Default", "Project, Debug", or a sheet's file name. */
  from: string;
}

export interface FieldState<Value> {
  /** What the page's own layer says. */
  own?: Value;
  /** What it would otherwise be. A list or map has an entry for each layer that adds to it. */
  inherited: Sourced<Value>[];
  /** Stronger layers that hide the page's value. */
  overriddenBy: string[];
}

export interface LaunchState {
  name: string;
  /** The page's own layer mentions it. */
  isOwn: boolean;
  fields: { [Field in keyof Launch]: FieldState<Launch[Field]> };
}

export interface PropertyPage {
  /** The file that edits go to. */
  file: string;
  configurations: string[];
  /** Every sheet that the project inherits from, weakest first. */
  sheets: string[];
  /** The sheets that this page's file lists, as written. */
  ownSheets: string[];
  /** Only those that may be set on this page. */
  properties: Partial<Record<PropertyKey, FieldState<WrittenValue>>>;
  launches: LaunchState[];
}

export interface CommandPreview {
  workingDirectory: string;
  /** The command that goes there. */
  changeFolder: string;
  steps: { label: string; lines: string[] }[];
}

export const projectRequests = {
  /** The project that F5 would build. */
  'project.locate': request(z.object({ file: pathSchema.optional() })).returns<{
    folder: string;
    configurations: string[];
  }>(),
  'properties.read': request(pageSchema).returns<PropertyPage>(),
  /** Throws, writing nothing, unless the project is valid both before and after. */
  'properties.edit': request(pageSchema.extend({ edit: editSchema })).returns(),
  /** Asks for a sheet, creating it if it is new, and adds it to the project. */
  'properties.addSheet': request(subjectSchema.extend({ create: z.boolean() })).returns<string | null>(),
  'properties.commands': request(subjectSchema.extend(selectionSchema.shape)).returns<CommandPreview>(),
};
