import { flushSync } from 'react-dom';
import { create } from 'zustand';
import type { KernelResources } from '../../../protocol/build';
import type { Demand } from '../../../protocol/occupancy';
import { showPanelTab } from '../../shell/layout';

export interface OccupancyState {
  /** The kernel's `keyOf`. */
  chosen?: string;
  /** What the user is trying in place of the kernel's own figures. */
  whatIf: Partial<Demand> & { arch?: string };
}

export const useOccupancy = create<OccupancyState>(() => ({ whatIf: {} }));

export const keyOf = ({ file, symbol, arch }: KernelResources): string => [file, symbol, arch].join(' ');

export function showOccupancy(kernel?: KernelResources): void {
  if (kernel) useOccupancy.setState({ chosen: keyOf(kernel), whatIf: {} });
  flushSync(() => showPanelTab('occupancy'));
  if (!kernel) document.querySelector<HTMLElement>('.occupancy-controls button')?.focus();
}
