import path from 'node:path';
import { BrowserWindow, nativeTheme, screen, type Rectangle } from 'electron';
import { installedPath } from '../core/paths';
import type { UserState } from './user-state';

/** False for a window that was left on a display which has since been unplugged. */
function isOnScreen(bounds: Rectangle): boolean {
  const area = screen.getDisplayMatching(bounds).workArea;
  const overlapsAcross = bounds.x < area.x + area.width && bounds.x + bounds.width > area.x;
  return overlapsAcross && bounds.y < area.y + area.height && bounds.y + bounds.height > area.y;
}

/** An empty sandboxed window, where the last one was. */
export function createBrowserWindow(userState: UserState): BrowserWindow {
  const saved = userState.current.bounds;
  const { width, height } = screen.getPrimaryDisplay().workAreaSize;
  const window = new BrowserWindow({
    ...(saved && isOnScreen(saved) ? saved : { width: Math.min(1440, width), height: Math.min(900, height) }),
    minWidth: 640,
    minHeight: 400,
    title: 'Warpbench',
    // The full-size icon takes 35 ms to set.
    icon: installedPath('resources', 'window-icon.png'),
    // Painted before the style sheet arrives.
    backgroundColor: nativeTheme.shouldUseDarkColors ? '#1b1d21' : '#ffffff',
    webPreferences: {
      preload: path.join(import.meta.dirname, 'preload.cjs'),
      sandbox: true,
      contextIsolation: true,
      nodeIntegration: false,
      spellcheck: false,
      // Otherwise only the third start has compiled scripts.
      v8CacheOptions: 'bypassHeatCheck',
      // Backups run on timers, which Chromium slows down in a hidden window.
      backgroundThrottling: false,
    },
  });
  if (saved?.maximized) window.maximize();
  return window;
}

export function rememberBounds(window: BrowserWindow, userState: UserState): Promise<void> {
  return userState.update({ bounds: { ...window.getNormalBounds(), maximized: window.isMaximized() } });
}
