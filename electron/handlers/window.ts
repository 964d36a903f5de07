import { app, nativeTheme } from 'electron';
import type { Handlers } from '../../protocol/request';
import type { windowRequests } from '../../protocol/window';
import { disableMenuItems, installMenu } from '../menu';
import type { WindowHost } from '../window-host';
import type { Workspace } from '../workspace';

const ZOOM_STEP = 0.5;
const MAX_ZOOM_LEVEL = 5;

export function windowHandlers(workspace: Workspace, host: WindowHost): Handlers<typeof windowRequests> {
  const page = workspace.window.webContents;
  return {
    'window.ready': () => workspace.markReady(),
    'window.setMenu': (items) => installMenu(items),
    'window.setDisabledCommands': (commandIds) => disableMenuItems(commandIds, workspace.window),
    'window.setTheme': (theme) => {
      nativeTheme.themeSource = theme;
      host.broadcast('window.themeChanged', theme);
      return workspace.userState.update({ theme });
    },
    'window.setLanguage': (language) => workspace.userState.update({ language }),
    'window.edit': (action) => page[action](),
    'window.zoom': (direction) => {
      const level = { in: page.getZoomLevel() + ZOOM_STEP, out: page.getZoomLevel() - ZOOM_STEP, reset: 0 }[direction];
      if (Math.abs(level) <= MAX_ZOOM_LEVEL) page.setZoomLevel(level);
    },
    'window.answerClose': ({ close }) => host.answerClose(close),
    'window.quit': () => app.quit(),
  };
}
