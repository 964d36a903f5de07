import { create } from 'zustand';
import { t } from '../../protocol/i18n';
import type { WorkspaceInfo } from '../../protocol/workspace';
import { onEvent, request } from '../ipc';
import { baseName, relativePath } from '../paths';
import { ask } from '../ui/dialogs';

/** Filled before any feature starts. The folder never changes: opening another one reloads the page. */
export const useWorkspace = create(() => ({ folder: '', trusted: false, platform: '', version: '' }));

export function followWorkspace(info: WorkspaceInfo): void {
  useWorkspace.setState(info);
  onEvent('workspace.trustChanged', (change) => useWorkspace.setState(change));
}

export const workspaceFolder = (): string => useWorkspace.getState().folder;

/** Relative inside the open folder, absolute outside it. */
export const displayPath = (path: string): string => relativePath(workspaceFolder(), path);

export const setTrust = (trusted: boolean): Promise<void> => request('workspace.setTrust', { trusted });

/** True if the folder is trusted, after asking if need be. */
export async function ensureTrusted(): Promise<boolean> {
  if (useWorkspace.getState().trusted) return true;
  const answer = await ask({
    title: t`Trust ${baseName(workspaceFolder())}?`,
    message: t`Building or running executes code from ${workspaceFolder()} with your permissions. Trust it only if you trust its authors.`,
    choices: { trust: t`Trust Folder` },
    risky: true,
  });
  if (answer) await setTrust(true);
  return answer !== undefined;
}
