/** What the device query shows. The numbers are those of `CUdevice_attribute`, which never change. */
import type { DeviceProperties } from '../../../protocol/doctor';
import { t } from '../../../protocol/i18n';
import { figure, formatBytes } from '../../../protocol/words';

export const ATTRIBUTES = {
  MAX_THREADS_PER_BLOCK: 1,
  MAX_BLOCK_DIM_X: 2,
  MAX_BLOCK_DIM_Y: 3,
  MAX_BLOCK_DIM_Z: 4,
  MAX_GRID_DIM_X: 5,
  MAX_GRID_DIM_Y: 6,
  MAX_GRID_DIM_Z: 7,
  MAX_SHARED_MEMORY_PER_BLOCK: 8,
  TOTAL_CONSTANT_MEMORY: 9,
  WARP_SIZE: 10,
  MAX_REGISTERS_PER_BLOCK: 12,
  CLOCK_RATE: 13,
  MULTIPROCESSOR_COUNT: 16,
  KERNEL_EXEC_TIMEOUT: 17,
  INTEGRATED: 18,
  CAN_MAP_HOST_MEMORY: 19,
  COMPUTE_MODE: 20,
  MAXIMUM_TEXTURE2D_WIDTH: 22,
  MAXIMUM_TEXTURE2D_HEIGHT: 23,
  CONCURRENT_KERNELS: 31,
  ECC_ENABLED: 32,
  MEMORY_CLOCK_RATE: 36,
  GLOBAL_MEMORY_BUS_WIDTH: 37,
  L2_CACHE_SIZE: 38,
  MAX_THREADS_PER_MULTIPROCESSOR: 39,
  ASYNC_ENGINE_COUNT: 40,
  COMPUTE_CAPABILITY_MAJOR: 75,
  COMPUTE_CAPABILITY_MINOR: 76,
  MAX_SHARED_MEMORY_PER_MULTIPROCESSOR: 81,
  MAX_REGISTERS_PER_MULTIPROCESSOR: 82,
  MANAGED_MEMORY: 83,
  SINGLE_TO_DOUBLE_PRECISION_PERF_RATIO: 87,
  COOPERATIVE_LAUNCH: 95,
  MAX_SHARED_MEMORY_PER_BLOCK_OPTIN: 97,
  MAX_BLOCKS_PER_MULTIPROCESSOR: 106,
  MEMORY_POOLS_SUPPORTED: 115,
  CLUSTER_LAUNCH: 120,
};
type Attribute = keyof typeof ATTRIBUTES;

export interface DeviceAnswer {
  name: string;
  memoryBytes: number;
  /** By number. An older driver does not know them all. */
  values: Map<number, number>;
}

type Format = (...values: number[]) => string;
type Row = [label: string, format: Format, ...attributes: Attribute[]];

const plain: Format = (...values) => values.map(figure).join(' × ');
const yesOrNo: Format = (value) => (value ? t`Yes` : t`No`);
const megahertz: Format = (kilohertz) => `${figure(Math.round(kilohertz / 1000))} MHz`;
/** Memory transfers on both edges of its clock. */
const bandwidth: Format = (kilohertz, bits) => `${figure(Math.round((2 * kilohertz * bits) / 8e6))} GB/s`;

const groupsOf = ({ memoryBytes }: DeviceAnswer): Record<string, Row[]> => ({
  [t`Processor`]: [
    [t`Architecture`, (major, minor) => `sm_${major}${minor}`, 'COMPUTE_CAPABILITY_MAJOR', 'COMPUTE_CAPABILITY_MINOR'],
    [t`Multiprocessors (SMs)`, plain, 'MULTIPROCESSOR_COUNT'],
    [t`Clock`, megahertz, 'CLOCK_RATE'],
    [t`Warp size`, plain, 'WARP_SIZE'],
    [t`Threads per SM`, plain, 'MAX_THREADS_PER_MULTIPROCESSOR'],
    [t`Blocks per SM`, plain, 'MAX_BLOCKS_PER_MULTIPROCESSOR'],
    [t`Registers per SM`, plain, 'MAX_REGISTERS_PER_MULTIPROCESSOR'],
    [t`Speed of float to double`, (ratio) => `${ratio} : 1`, 'SINGLE_TO_DOUBLE_PRECISION_PERF_RATIO'],
  ],
  [t`Memory`]: [
    [t`Global memory`, () => formatBytes(memoryBytes)],
    [t`Peak bandwidth`, bandwidth, 'MEMORY_CLOCK_RATE', 'GLOBAL_MEMORY_BUS_WIDTH'],
    [t`Memory clock`, megahertz, 'MEMORY_CLOCK_RATE'],
    [t`Bus width`, (bits) => t`${figure(bits)} bits`, 'GLOBAL_MEMORY_BUS_WIDTH'],
    [t`L2 cache`, formatBytes, 'L2_CACHE_SIZE'],
    [t`Shared memory per SM`, formatBytes, 'MAX_SHARED_MEMORY_PER_MULTIPROCESSOR'],
    [t`Constant memory`, formatBytes, 'TOTAL_CONSTANT_MEMORY'],
    [t`Error correction`, yesOrNo, 'ECC_ENABLED'],
  ],
  [t`Limits`]: [
    [t`Threads per block`, plain, 'MAX_THREADS_PER_BLOCK'],
    [t`Block`, plain, 'MAX_BLOCK_DIM_X', 'MAX_BLOCK_DIM_Y', 'MAX_BLOCK_DIM_Z'],
    [t`Grid`, plain, 'MAX_GRID_DIM_X', 'MAX_GRID_DIM_Y', 'MAX_GRID_DIM_Z'],
    [t`Registers per block`, plain, 'MAX_REGISTERS_PER_BLOCK'],
    [t`Shared memory per block`, formatBytes, 'MAX_SHARED_MEMORY_PER_BLOCK'],
    [t`The same, after opting in`, formatBytes, 'MAX_SHARED_MEMORY_PER_BLOCK_OPTIN'],
    [t`2D texture`, plain, 'MAXIMUM_TEXTURE2D_WIDTH', 'MAXIMUM_TEXTURE2D_HEIGHT'],
    [t`Time limit on kernels`, yesOrNo, 'KERNEL_EXEC_TIMEOUT'],
  ],
  [t`Features`]: [
    [t`Concurrent kernels`, yesOrNo, 'CONCURRENT_KERNELS'],
    [t`Copy engines`, plain, 'ASYNC_ENGINE_COUNT'],
    [t`Managed memory`, yesOrNo, 'MANAGED_MEMORY'],
    [t`Mapped host memory`, yesOrNo, 'CAN_MAP_HOST_MEMORY'],
    [t`Memory pools`, yesOrNo, 'MEMORY_POOLS_SUPPORTED'],
    [t`Cooperative launch`, yesOrNo, 'COOPERATIVE_LAUNCH'],
    [t`Clusters`, yesOrNo, 'CLUSTER_LAUNCH'],
    [t`Shares the host's memory`, yesOrNo, 'INTEGRATED'],
    [
      t`Compute mode`,
      (mode) => [t`Shared`, t`One thread`, t`Prohibited`, t`One process`][mode] ?? String(mode),
      'COMPUTE_MODE',
    ],
  ],
});

export function describeDevice(answer: DeviceAnswer): DeviceProperties {
  const groups = Object.entries(groupsOf(answer)).map(([title, rows]) => ({
    title,
    rows: rows.flatMap(([label, format, ...attributes]) => {
      const values = attributes.flatMap((attribute) => answer.values.get(ATTRIBUTES[attribute]) ?? []);
      return values.length === attributes.length ? { label, value: format(...values) } : [];
    }),
  }));
  return { name: answer.name, groups };
}
