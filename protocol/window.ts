import { z } from 'zod';
import { LANGUAGES } from './i18n';
import { request } from './request';

export const MENU_NAMES = ['File', 'Edit', 'View', 'Go', 'Build', 'Run', 'Help'] as const;
export type MenuName = (typeof MENU_NAMES)[number];

export const themePreferenceSchema = z.enum(['system', 'light', 'dark']);
export type ThemePreference = z.infer<typeof themePreferenceSchema>;

export const languagePreferenceSchema = z.enum(['system', ...LANGUAGES]);
export type LanguagePreference = z.infer<typeof languagePreferenceSchema>;

const menuItemSchema = z.object({
  commandId: z.string(),
  title: z.string(),
  shortcut: z.string().optional(),
  menu: z.enum(MENU_NAMES),
  group: z.number(),
});
export type MenuItem = z.infer<typeof menuItemSchema>;

const editActionSchema = z.enum(['undo', 'redo', 'cut', 'copy', 'paste', 'selectAll']);
export type EditAction = z.infer<typeof editActionSchema>;

export const windowRequests = {
  /** The page is listening and has restored its tabs. */
  'window.ready': request(z.void()).returns(),
  'window.setMenu': request(z.array(menuItemSchema)).returns(),
  /** The ids of the menu's commands that cannot run now. */
  'window.setDisabledCommands': request(z.array(z.string())).returns(),
  'window.setTheme': request(themePreferenceSchema).returns(),
  /** Takes effect at the next start. */
  'window.setLanguage': request(languagePreferenceSchema).returns(),
  'window.edit': request(editActionSchema).returns(),
  'window.zoom': request(z.enum(['in', 'out', 'reset'])).returns(),
  /** The answer to `window.closing`. */
  'window.answerClose': request(z.object({ close: z.boolean() })).returns(),
  'window.quit': request(z.void()).returns(),
};

export interface WindowEvents {
  'window.command': { commandId: string };
  'window.closing': null;
  'window.themeChanged': ThemePreference;
  'window.warning': { message: string };
}
