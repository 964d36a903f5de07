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
      title: 'Profile',
      tooltip: (kernel) => `Run the program as far as ${kernel}, and measure it`,
      run: profileKernel,
    });
  },
  tabKinds: [{ kind: PROFILE_TAB, icon: 'dashboard', title: () => 'Profile', component: ProfileView }],
  commands: [
    {
      id: 'profile.kernel',
      title: 'Profile Kernel at Cursor',
      shortcut: 'Alt+Shift+F2',
      menu,
      run: () => withKernelAtCursor(profileKernel),
    },
    { id: 'profile.all', title: 'Profile All Kernels', menu, run: () => startProfile({ launch: 1 }) },
    { id: 'profile.show', title: 'Show Profile', menu: { name: 'View', group: 2 }, run: showProfile },
  ],
};
