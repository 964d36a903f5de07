import { t } from '../../../protocol/i18n';

export interface Snippet {
  prefix: string;
  description: string;
  /** In Monaco's snippet syntax, where a tab is one level of the file's own indentation. */
  lines: string[];
  /** It makes sense in a C or C++ file too. */
  isHostCode?: boolean;
}

export const SNIPPETS: Snippet[] = [
  {
    prefix: 'kernel',
    description: t`Kernel with one thread per element`,
    lines: [
      '__global__ void ${1:name}(${2:float *values}, int ${3:count}) {',
      '\tint i = blockIdx.x * blockDim.x + threadIdx.x;',
      '\tif (i >= $3) return;',
      '\t$0',
      '}',
    ],
  },
  {
    prefix: 'kernel2d',
    description: t`Kernel with one thread per pixel`,
    lines: [
      '__global__ void ${1:name}(${2:uchar4 *pixels}, int width, int height) {',
      '\tint x = blockIdx.x * blockDim.x + threadIdx.x;',
      '\tint y = blockIdx.y * blockDim.y + threadIdx.y;',
      '\tif (x >= width || y >= height) return;',
      '\t$0',
      '}',
    ],
  },
  {
    prefix: 'launch',
    description: t`Launch that covers a count`,
    lines: ['${1:name}<<<(${2:count} + ${3:256} - 1) / $3, $3>>>($0);'],
  },
  {
    prefix: 'launch2d',
    description: t`Launch that covers an image`,
    lines: [
      'dim3 block(${1:16}, ${2:16});',
      'dim3 grid((${3:width} + block.x - 1) / block.x, (${4:height} + block.y - 1) / block.y);',
      '${5:name}<<<grid, block>>>($0);',
    ],
  },
  {
    prefix: 'gridstride',
    description: t`Grid-stride loop`,
    lines: [
      'for (int ${1:i} = blockIdx.x * blockDim.x + threadIdx.x; $1 < ${2:count}; $1 += gridDim.x * blockDim.x) {',
      '\t$0',
      '}',
    ],
  },
  {
    prefix: 'warpsum',
    description: t`Sum over a warp`,
    lines: [
      'for (int offset = warpSize / 2; offset > 0; offset /= 2) {',
      '\t${1:sum} += __shfl_down_sync(0xffffffff, $1, offset);',
      '}',
    ],
  },
  {
    prefix: 'checkmacro',
    description: t`Define CUDA_CHECK`,
    isHostCode: true,
    lines: [
      '#define CUDA_CHECK(call) \\\\',
      '\tdo { \\\\',
      '\t\tcudaError_t status_ = (call); \\\\',
      '\t\tif (status_ != cudaSuccess) { \\\\',
      '\t\t\tfprintf(stderr, "%s:%d: %s\\\\n", __FILE__, __LINE__, cudaGetErrorString(status_)); \\\\',
      '\t\t\texit(EXIT_FAILURE); \\\\',
      '\t\t} \\\\',
      '\t} while (0)',
    ],
  },
  {
    prefix: 'checklaunch',
    description: t`Check the last launch for errors`,
    isHostCode: true,
    lines: ['${1:CUDA_CHECK}(cudaGetLastError());', '$1(cudaDeviceSynchronize());'],
  },
  {
    prefix: 'devicebuffer',
    description: t`Allocate on the device and copy there`,
    isHostCode: true,
    lines: [
      '${1:float} *${2:deviceValues};',
      'cudaMalloc((void **)&$2, ${3:count} * sizeof($1));',
      'cudaMemcpy($2, ${4:values}, $3 * sizeof($1), cudaMemcpyHostToDevice);',
    ],
  },
  {
    prefix: 'timing',
    description: t`Time GPU work with events`,
    isHostCode: true,
    lines: [
      'cudaEvent_t start, stop;',
      'cudaEventCreate(&start);',
      'cudaEventCreate(&stop);',
      'cudaEventRecord(start, 0);',
      '$0',
      'cudaEventRecord(stop, 0);',
      'cudaEventSynchronize(stop);',
      'float elapsedMs;',
      'cudaEventElapsedTime(&elapsedMs, start, stop);',
    ],
  },
];
