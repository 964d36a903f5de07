/** What F5 builds: the toolbar's configuration and device, and the project of the file last in front. */
import { create } from 'zustand';
import { DEFAULT_CONFIGURATION, isDeviceChoice, STANDARD_CONFIGURATIONS } from '../../protocol/build';
import type { Selection } from '../../protocol/project';
import { getActiveFile, useEditors } from '../editor/editors';
import { onEvent, request } from '../ipc';
import { workspaceFolder } from './workspace';

export const useSelection = create<Selection>(() => ({ configuration: DEFAULT_CONFIGURATION, device: 'auto' }));

export const useProject = create(() => ({ folder: '', configurations: STANDARD_CONFIGURATIONS }));

export async function locateProject(): Promise<string> {
  const project = await request('project.locate', { file: useSelection.getState().activeFile });
  useProject.setState(project);
  if (!project.configurations.includes(useSelection.getState().configuration)) {
    useSelection.setState({ configuration: DEFAULT_CONFIGURATION });
  }
  return project.folder;
}

/** Returns the function that unsubscribes. */
export function onSheetsChanged(listener: () => void): () => void {
  return onEvent('files.changed', (changes) => changes.some(({ path }) => /\.jsonc?$/i.test(path)) && listener());
}

export function trackSelection(): void {
  const key = (name: string) => `${name}:${workspaceFolder()}`;
  useSelection.setState({
    configuration: localStorage.getItem(key('configuration')) ?? DEFAULT_CONFIGURATION,
    device: [localStorage.getItem(key('device')) ?? ''].find(isDeviceChoice) ?? 'auto',
    activeFile: getActiveFile(),
  });
  const relocate = () => void locateProject().catch(console.warn);
  useSelection.subscribe(({ configuration, device, activeFile }, before) => {
    localStorage.setItem(key('configuration'), configuration);
    localStorage.setItem(key('device'), device);
    if (activeFile !== before.activeFile) relocate();
  });
  useEditors.subscribe(() => {
    const activeFile = getActiveFile();
    if (activeFile && activeFile !== useSelection.getState().activeFile) useSelection.setState({ activeFile });
  });
  onSheetsChanged(relocate);
  relocate();
}
