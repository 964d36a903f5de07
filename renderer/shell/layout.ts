import { create } from 'zustand';
import type { DebugSetup } from '../../protocol/debug';
import type { DockState, ShellLayout } from '../../protocol/session';

export type DockName = 'sidebar' | 'panel' | 'sidePane';

export const useLayout = create<ShellLayout>(() => ({
  sidebar: { visible: true, sizePixels: 272 },
  panel: { visible: true, sizePixels: 220 },
  sidePane: { visible: true, sizePixels: 460 },
  sidebarTab: '',
  panelTab: '',
  groupSizes: {},
}));

export function updateDock(name: DockName, change: Partial<DockState>): void {
  useLayout.setState((layout) => ({ [name]: { ...layout[name], ...change } }));
}

export function setDockVisible(name: DockName, visible: boolean): void {
  updateDock(name, { visible });
}

export function toggleDock(name: DockName): void {
  setDockVisible(name, !useLayout.getState()[name].visible);
}

export function showPanelTab(panelTab: string): void {
  useLayout.setState({ panelTab });
  setDockVisible('panel', true);
}

export function showSidebarTab(sidebarTab: string): void {
  useLayout.setState({ sidebarTab });
  setDockVisible('sidebar', true);
}

/** The explorer's open folders, here because they are restored with the layout. */
export const useExpandedFolders = create<{ paths: ReadonlySet<string> }>(() => ({ paths: new Set() }));

/** Breakpoints and watches, for the same reason. */
export const useDebugSetup = create<DebugSetup>(() => ({ breakpoints: [], watches: [] }));
