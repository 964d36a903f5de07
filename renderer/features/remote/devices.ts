/** What the toolbar offers to build on. */
import { create } from 'zustand';
import type { DeviceChoice } from '../../../protocol/build';
import { t } from '../../../protocol/i18n';
import { request } from '../../ipc';
import type { Option } from '../../ui/select';

const OWN_DEVICES: Option<DeviceChoice>[] = [
  { value: 'auto', label: t`Auto device` },
  { value: 'gpu', label: 'GPU' },
  { value: 'cpu', label: 'CPU' },
];

export const useHosts = create(() => ({ hosts: [] as string[] }));

export async function refreshHosts(): Promise<string[]> {
  const hosts = await request('remote.hosts');
  useHosts.setState({ hosts });
  return hosts;
}

/** The current choice stays on offer after its host has left the ssh config, so that a build can say so. */
export function deviceOptions(hosts: string[], current: DeviceChoice): Option<DeviceChoice>[] {
  const remote = [...new Set([...hosts, current])].filter((name) => !OWN_DEVICES.some(({ value }) => value === name));
  return [...OWN_DEVICES, ...remote.map((value) => ({ value, label: `SSH: ${value}` }))];
}
