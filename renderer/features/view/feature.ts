import { t } from '../../../protocol/i18n';
import { request } from '../../ipc';
import type { Command, Feature } from '../../shell/feature';
import { toggleDock } from '../../shell/layout';
import { focusNextPane } from '../../shell/panes';
import { useWorkspace } from '../../shell/workspace';
import { notify } from '../../ui/notifications';
import { chooseDisplayLanguage } from './display-language';

const THEMES = [
  ['light', t`Light Theme`],
  ['dark', t`Dark Theme`],
  ['system', t`System Theme`],
] as const;

const ZOOMS = [
  ['in', t`Zoom In`, ['Mod+=', 'Mod+Shift+=']],
  ['out', t`Zoom Out`, ['Mod+-']],
  ['reset', t`Reset Zoom`, ['Mod+0']],
] as const;

const DOCKS = [
  ['sidebar', t`Toggle Sidebar`, 'Mod+B'],
  ['panel', t`Toggle Panel`, 'Mod+J'],
  ['sidePane', t`Toggle Side Pane`, 'Mod+Alt+B'],
] as const;

export const viewFeature: Feature = {
  commands: [
    ...DOCKS.map(([name, title, shortcut]): Command => ({
      id: `view.toggle.${name}`,
      title,
      shortcut,
      menu: { name: 'View', group: 6 },
      run: () => toggleDock(name),
    })),
    {
      id: 'view.nextPane',
      title: t`Focus Next Pane`,
      shortcut: 'F6',
      menu: { name: 'Go', group: 9 },
      run: () => focusNextPane(1),
    },
    {
      id: 'view.previousPane',
      title: t`Focus Previous Pane`,
      shortcut: 'Shift+F6',
      menu: { name: 'Go', group: 9 },
      run: () => focusNextPane(-1),
    },
    ...THEMES.map(([theme, title]): Command => ({
      id: `view.theme.${theme}`,
      title,
      menu: { name: 'View', group: 7 },
      run: () => request('window.setTheme', theme),
    })),
    { id: 'view.language', title: t`Display Language…`, menu: { name: 'View', group: 7 }, run: chooseDisplayLanguage },
    ...ZOOMS.map(([direction, title, shortcuts]): Command => ({
      id: `view.zoom.${direction}`,
      title,
      shortcut: [...shortcuts],
      menu: { name: 'View', group: 8 },
      run: () => request('window.zoom', direction),
    })),
    {
      id: 'help.about',
      title: t`About Warpbench`,
      menu: { name: 'Help', group: 9 },
      run: () => notify('info', t`Warpbench ${useWorkspace.getState().version}, a workbench for CUDA.`),
    },
  ],
};
