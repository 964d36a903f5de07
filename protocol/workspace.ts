import { z } from 'zod';
import { pathSchema } from './files';
import { request } from './request';
import type { ThemePreference } from './window';

export interface WorkspaceInfo {
  /** Absolute, with links resolved. */
  folder: string;
  trusted: boolean;
  theme: ThemePreference;
  platform: string;
  version: string;
  /** What the window was opened for. Only the first answer has them. */
  firstFiles: string[];
}

export interface Template {
  /** As `warpbench new` takes it. */
  name: string;
  title: string;
  description: string;
}

export type Thumbnail = { pictureUrl: string } | { text: string };

export type GalleryEntry = Template & { thumbnail: Thumbnail };

export const workspaceRequests = {
  'workspace.info': request(z.void()).returns<WorkspaceInfo>(),
  'workspace.setTrust': request(z.object({ trusted: z.boolean() })).returns(),
  'workspace.recent': request(z.void()).returns<string[]>(),
  'workspace.openRecent': request(z.object({ folder: pathSchema })).returns(),
  'workspace.chooseFolder': request(z.void()).returns(),
  'workspace.templates': request(z.void()).returns<GalleryEntry[]>(),
  'workspace.newProject': request(z.object({ template: z.string() })).returns(),
};

export interface WorkspaceEvents {
  'workspace.trustChanged': { trusted: boolean };
  'workspace.openFile': { path: string };
}
