import { flushSync } from 'react-dom';
import { t } from '../../../protocol/i18n';
import type { Command, Feature } from '../../shell/feature';
import { setDockVisible } from '../../shell/layout';
import { pinFrame } from './compare';
import { exportFrame } from './export';
import { trackFiles, viewAsRaw } from './files';
import { step, togglePause } from './playback';
import { trackProgramFrames } from './program-frames';
import { sceneOf } from './scene';
import { Viewer } from './viewer';

const PICTURE_COMMANDS: Command[] = [
  {
    id: 'viewer.save',
    title: t`Save Picture as PNG…`,
    menu: { name: 'Run', group: 1 },
    enabled: () => sceneOf()?.isPlot === false,
    run: () => exportFrame('png'),
  },
  {
    id: 'viewer.saveValues',
    title: t`Save Values as .npy…`,
    menu: { name: 'Run', group: 1 },
    run: () => exportFrame('npy'),
  },
  { id: 'viewer.pin', title: t`Pin Frame to Compare`, run: pinFrame },
  { id: 'viewer.pause', title: t`Pause or Play Frames`, run: togglePause },
  { id: 'viewer.next', title: t`Next Frame`, run: () => step(1) },
  { id: 'viewer.previous', title: t`Previous Frame`, run: () => step(-1) },
];

export const viewerFeature: Feature = {
  start() {
    trackProgramFrames();
    trackFiles();
  },
  sidePanes: [Viewer],
  explorerActions: [
    { title: t`View as Raw Data…`, appliesTo: ({ isFolder }) => !isFolder, run: ({ path }) => viewAsRaw(path) },
  ],
  commands: [
    {
      id: 'viewer.focus',
      title: t`Show Viewer`,
      menu: { name: 'View', group: 2 },
      run() {
        flushSync(() => setDockVisible('sidePane', true));
        document.querySelector<HTMLElement>('.viewer-surface')?.focus();
      },
    },
    ...PICTURE_COMMANDS.map((command) => ({ enabled: () => sceneOf() !== undefined, ...command })),
  ],
};
