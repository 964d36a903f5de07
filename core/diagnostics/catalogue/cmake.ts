/** What a CMake project looks for while it is configured, and does not find. */
import { t } from '../../../protocol/i18n';
import type { Entry } from './entry';

export const CMAKE: Entry[] = [
  {
    code: 'cmake-cuda-library-missing',
    match: [/\bCUDA_(?<name>(?:cu|nv|npp)\w*)_LIBRARY \(ADVANCED\)/, /links to:? (?:target ")?CUDA::(?<name>\w+)/],
    cause: t`The project links the NVIDIA library {name}, and CMake did not find it in the CUDA toolkit.`,
    fix: t`Install the development package of {name}, or choose a toolkit that has it in the Doctor.`,
  },
  {
    code: 'cmake-package-missing',
    match: [/By not providing "Find(?<name>[\w-]+)\.cmake"/, /(?<!-- )Could NOT find (?<name>[\w-]+)/],
    cause: t`The project needs {name}, and CMake did not find it.`,
    fix: t`Install the development package of {name}. If it is in a folder of its own, give CMake -DCMAKE_PREFIX_PATH=FOLDER (in Warpbench, under "cmake.options").`,
  },
];
