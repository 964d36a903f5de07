import { createContext, useContext, type ComponentType } from 'react';
import type { MenuName } from '../../protocol/window';

export interface Command {
  id: string;
  title: string;
  /** Such as `Mod+Shift+B`, where Mod is Ctrl, or Cmd on macOS. Of several, the first is the one shown. */
  shortcut?: string | string[];
  /** The shortcut is shown but left to the focused control, which already knows it. */
  nativeShortcut?: boolean;
  /** Another command's shortcut, which is this one's for as long as `when` holds. */
  borrows?: { shortcut: string; when: () => boolean };
  /** Groups are sorted by number and separated by lines. */
  menu?: { name: MenuName; group: number };
  /** While false, the command is not in the palette and its keys go to the focused control. */
  enabled?: () => boolean;
  /** A failure becomes a notification. */
  run: () => unknown;
}

/** A tab of the sidebar or the bottom panel. Its component stays mounted while hidden. */
export interface DockTab {
  id: string;
  title: string;
  component: ComponentType;
  /** Shown after the title; see `Badge`. */
  badge?: ComponentType;
  /** Buttons at the end of the tab strip, while this tab is in front. */
  actions?: ComponentType;
}

/** An editor tab that is not a text file. Open one with `openTab({ kind, argument })`. */
export interface TabKind {
  kind: string;
  /** A codicon name. */
  icon: string;
  title: (argument: string) => string;
  /** It may take the keyboard only while its group `isActive`. */
  component: ComponentType<{ argument: string; isActive: boolean }>;
}

export interface ExplorerEntry {
  path: string;
  isFolder: boolean;
}

export interface ExplorerAction {
  title: string;
  /** The empty space below the files stands for the open folder. */
  appliesTo?: (entry: ExplorerEntry) => boolean;
  run: (entry: ExplorerEntry) => unknown;
}

interface StatusItem {
  side: 'left' | 'right';
  component: ComponentType;
}

/** What the window is assembled from. */
export interface Parts {
  commands: Command[];
  sidebarTabs: DockTab[];
  panelTabs: DockTab[];
  /** Right of the editors, and mounted while hidden. See `setDockVisible('sidePane', true)`. */
  sidePanes: ComponentType[];
  toolbarItems: ComponentType[];
  /** Below the toolbar, across the window. */
  banners: ComponentType[];
  statusItems: StatusItem[];
  tabKinds: TabKind[];
  explorerActions: ExplorerAction[];
}

export interface Feature extends Partial<Parts> {
  /** Runs once, before the feature's parts are drawn. The first file and its editor may exist already. */
  start?: () => void;
}

export function combineFeatures(features: Feature[]): Parts {
  return {
    commands: features.flatMap((feature) => feature.commands ?? []),
    sidebarTabs: features.flatMap((feature) => feature.sidebarTabs ?? []),
    panelTabs: features.flatMap((feature) => feature.panelTabs ?? []),
    sidePanes: features.flatMap((feature) => feature.sidePanes ?? []),
    toolbarItems: features.flatMap((feature) => feature.toolbarItems ?? []),
    banners: features.flatMap((feature) => feature.banners ?? []),
    statusItems: features.flatMap((feature) => feature.statusItems ?? []),
    tabKinds: features.flatMap((feature) => feature.tabKinds ?? []),
    explorerActions: features.flatMap((feature) => feature.explorerActions ?? []),
  };
}

export const PartsContext = createContext(combineFeatures([]));

export function useParts(): Parts {
  return useContext(PartsContext);
}
