import { t } from '../../../protocol/i18n';
import type { Feature } from '../../shell/feature';
import { addKernelLens, withKernelAtCursor } from '../lab/lens';
import { ProfileView } from './profile-view';
import { PROFILE_TAB, showProfile, startProfile, trackProfiles } from './store';

const menu = { name: 'Run', group: 3 } as const;

const profileKernel = (_file: string, kernel: string) => startProfile({ kernel, launch: 1 });

export const profileFeature: Feature = {
  start() {
    trackProfiles();
    addKernelLens({
      id: 'warpbench.profileKernel',
      title: t`Profile`,
      tooltip: (kernel) => t`Run the program as far as ${kernel}, and measure it`,
      run: profileKernel,
    });
  },
  tabKinds: [{ kind: PROFILE_TAB, icon: 'dashboard', title: () => t`Profile`, component: ProfileView }],
  commands: [
    {
      id: 'profile.kernel',
      title: t`Profile Kernel at Cursor`,
      shortcut: 'Alt+Shift+F2',
      menu,
      run: () => withKernelAtCursor(profileKernel),
    },
    { id: 'profile.all', title: t`Profile All Kernels`, menu, run: () => startProfile({ launch: 1 }) },
    { id: 'profile.show', title: t`Show Profile`, menu: { name: 'View', group: 2 }, run: showProfile },
  ],
};
