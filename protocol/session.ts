import { z } from 'zod';
import { debugSetupSchema } from './debug';
import { fileFormatSchema, pathSchema } from './files';
import { request } from './request';

const tabSchema = z.object({ kind: z.string(), argument: z.string() });
export type Tab = z.infer<typeof tabSchema>;

const groupSchema = z.object({ id: z.number(), tabs: z.array(tabSchema), activeIndex: z.int().min(0) });
export type EditorGroup = z.infer<typeof groupSchema>;

const editorsSchema = z.object({ groups: z.array(groupSchema).min(1), activeGroupId: z.number() });
export type EditorLayout = z.infer<typeof editorsSchema>;

const dockSchema = z.object({ visible: z.boolean(), sizePixels: z.number() });
export type DockState = z.infer<typeof dockSchema>;

const shellSchema = z.object({
  sidebar: dockSchema,
  panel: dockSchema,
  sidePane: dockSchema,
  sidebarTab: z.string(),
  panelTab: z.string(),
  groupSizes: z.record(z.string(), z.number()),
});
export type ShellLayout = z.infer<typeof shellSchema>;

export const layoutSchema = z.object({
  shell: shellSchema,
  editors: editorsSchema,
  /** Monaco's own record of cursor, scroll and folding, by group and file. */
  viewStates: z.record(z.string(), z.unknown()),
  expandedFolders: z.array(z.string()),
  debug: debugSetupSchema.optional(),
});
export type Layout = z.infer<typeof layoutSchema>;

export const backupSchema = z.object({
  path: pathSchema,
  text: z.string(),
  format: fileFormatSchema,
  /** The version on disk that the edits started from. */
  version: z.string(),
});
export type Backup = z.infer<typeof backupSchema>;

export const sessionRequests = {
  'session.load': request(z.void()).returns<{ layout: Layout | null; backups: Backup[] }>(),
  'session.saveLayout': request(layoutSchema).returns(),
  'session.saveBackup': request(backupSchema).returns(),
  'session.dropBackup': request(z.object({ path: pathSchema })).returns(),
};
