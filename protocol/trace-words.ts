import { t } from './i18n';
import type { MemoryKind, TransferKind } from './trace-model';

export const TRANSFER_NAMES: Record<TransferKind, string> = {
  'host-to-device': t`Copy to device`,
  'device-to-host': t`Copy to host`,
  'device-to-device': t`Copy on device`,
  'host-to-host': t`Copy on host`,
  set: t`Memset`,
};

export const MEMORY_NAMES: Record<MemoryKind, string> = {
  device: t`Device memory`,
  managed: t`Managed memory`,
  pinned: t`Pinned memory`,
  array: t`CUDA array`,
};
