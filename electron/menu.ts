import { BrowserWindow, Menu, type MenuItemConstructorOptions } from 'electron';
import { EVENT_CHANNEL } from '../protocol/bridge';
import type { Events } from '../protocol/contract';
import { t } from '../protocol/i18n';
import { MENU_NAMES, type MenuItem, type MenuName } from '../protocol/window';

/** With Alt, the letter after the ampersand opens the menu. */
const MENU_TITLES: Record<MenuName, string> = {
  File: t`&File`,
  Edit: t`&Edit`,
  View: t`&View`,
  Go: t`&Go`,
  Build: t`&Build`,
  Run: t`&Run`,
  Help: t`&Help`,
};

function run(command: Events['window.command'], clicked: unknown): void {
  const window = clicked instanceof BrowserWindow ? clicked : BrowserWindow.getAllWindows()[0];
  window?.webContents.send(EVENT_CHANNEL, 'window.command' satisfies keyof Events, command);
}

/** Builds the native menu bar, which all windows share, from the renderer's list of commands. */
export function installMenu(items: MenuItem[]): void {
  const menus = MENU_NAMES.flatMap((name): MenuItemConstructorOptions[] => {
    const members = items.filter((item) => item.menu === name).sort((a, b) => a.group - b.group);
    const submenu = members.flatMap((item, index): MenuItemConstructorOptions[] => [
      ...(index > 0 && members[index - 1]?.group !== item.group ? [{ type: 'separator' as const }] : []),
      {
        id: item.commandId,
        label: item.title.replaceAll('&', '&&'),
        accelerator: item.shortcut?.replace('Mod', 'CmdOrCtrl'),
        // The page handles keys, so that a terminal can keep the ones it needs. The menu only shows them.
        registerAccelerator: false,
        click: (_item, window) => run({ commandId: item.commandId }, window),
      },
    ]);
    return submenu.length > 0 ? [{ label: MENU_TITLES[name], submenu }] : [];
  });
  if (process.platform === 'darwin') menus.unshift({ role: 'appMenu' });
  Menu.setApplicationMenu(Menu.buildFromTemplate(menus));
}

/** Greys out these commands and no others, unless another window is in front. */
export function disableMenuItems(commandIds: string[], window: BrowserWindow): void {
  if ((BrowserWindow.getFocusedWindow() ?? window) !== window) return;
  const items = Menu.getApplicationMenu()?.items.flatMap(({ submenu }) => submenu?.items ?? []) ?? [];
  for (const item of items) if (item.id) item.enabled = !commandIds.includes(item.id);
}
