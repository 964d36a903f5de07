import { t } from '../../../protocol/i18n';
import { request } from '../../ipc';
import type { Feature } from '../../shell/feature';
import { prepareToLeave } from '../../shell/session';
import { showModal } from '../../ui/modal';
import { Gallery } from './gallery';

async function newProject(): Promise<void> {
  const entries = await request('workspace.templates');
  const template = await showModal<string>((close) => <Gallery entries={entries} close={close} />);
  if (template && (await prepareToLeave())) await request('workspace.newProject', { template });
}

export const galleryFeature: Feature = {
  commands: [
    {
      id: 'workspace.newProject',
      title: t`New Project…`,
      shortcut: 'Mod+Shift+N',
      menu: { name: 'File', group: 0 },
      run: newProject,
    },
  ],
};
