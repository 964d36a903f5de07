import { create } from 'zustand';
import type { Profile, ProfileChoice } from '../../../protocol/profile';
import { allTabs } from '../../editor/editor-layout';
import { openTab, useEditors } from '../../editor/editors';
import { onEvent, request } from '../../ipc';
import { openBesideSource } from '../assembly/placement';
import { buildWith } from '../build/store';

export const PROFILE_TAB = 'profile';

interface ProfileState {
  /** What the next run measures. */
  choice: ProfileChoice;
  profile?: Profile;
  /** In the profile's kernels. */
  shown: number;
}

export const useProfile = create<ProfileState>(() => ({ choice: { launch: 1 }, shown: 0 }));

export function showProfile(): void {
  const tab = { kind: PROFILE_TAB, argument: '' };
  const layout = useEditors.getState();
  const isInActiveGroup = layout.groups.some(
    ({ id, tabs }) => id === layout.activeGroupId && tabs.some(({ kind }) => kind === PROFILE_TAB),
  );
  if (isInActiveGroup || allTabs(layout).length === 0) openTab(tab);
  else openBesideSource(tab);
}

export function startProfile(choice = useProfile.getState().choice): Promise<void> {
  useProfile.setState({ choice });
  return buildWith((selection) => request('profile.start', { ...selection, ...choice }));
}

export function trackProfiles(): void {
  onEvent('profile.report', ({ report }) => {
    useProfile.setState({ profile: report, shown: 0 });
    showProfile();
  });
}
