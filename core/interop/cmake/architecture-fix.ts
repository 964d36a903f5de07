/** An old project names GPUs that the toolkit has dropped, and nvcc does not say where. */
import type { LineChange, QuickFix } from '../../../protocol/diagnostic';
import { t } from '../../../protocol/i18n';
import type { PreparedBuild } from '../../build/prepare';
import { isCMakeFile } from './detect';

const NAMED = /(?<=\b(?:sm|compute)_)\d+\b/g;
const LISTED = /(?<=\b(?:CMAKE_)?CUDA_ARCHITECTURES\s)(?:[\s\d";]|-real|-virtual)*/;

export async function raiseCMakeArchitectures({ context, index }: PreparedBuild): Promise<QuickFix[]> {
  const [oldest = 0] = context.toolchain.toolkit?.architectures ?? [];
  const raised = (number: string) => (Number(number) < oldest ? `${oldest}` : number);
  const changes: LineChange[] = [];
  for (const file of [...index.consulted].filter((one) => isCMakeFile(one) && index.has(one))) {
    for (const [at, before] of (await index.read(file)).text.split('\n').entries()) {
      const after = before.replace(NAMED, raised).replace(LISTED, (list) => list.replace(/\b\d\d\b/g, raised));
      if (after !== before && !before.trimStart().startsWith('#')) changes.push({ file, line: at + 1, before, after });
    }
  }
  return changes.length > 0
    ? [{ title: t`Target sm_${oldest} instead of older GPUs in the CMake files`, changes }]
    : [];
}
