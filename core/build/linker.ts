/** Links with something faster than GNU ld, where there is one. */
import { findTool } from '../toolchain/own-tools';
import type { Toolchain } from '../toolchain/toolchain';
import type { PlanContext, Step } from './step';

/** Fastest first for programs of a CUDA project's size, where lld spends longer starting than linking. */
const LINKERS = ['mold', 'gold', 'lld'];
const FIRST_GCC_WITH_MOLD = 12;

/** The user has chosen a linker, or relies on what only that one may understand. */
const CHOOSES_LINKER = /^-fuse-ld|^--ld-path|^-B|^-flto|(^|,)(-T|--script)/;

export function findFastLinker(toolchain: Toolchain): string | undefined {
  const { platform, host } = toolchain;
  if (platform !== 'linux' || host.family === 'msvc') return undefined;
  const knowsMold = host.family === 'clang' || Number(/\) (\d+)\./.exec(host.banner)?.[1]) >= FIRST_GCC_WITH_MOLD;
  return LINKERS.find((name) => (name !== 'mold' || knowsMold) && findTool(toolchain, [`ld.${name}`]));
}

/** If the fast linker fails, the compiler's own has the last word, so errors read the same on every machine. */
export function withFastLinker(link: Step, { linker, settings }: PlanContext): Step {
  const [command, ...others] = link.actions;
  const isChosen = settings['link.extraFlags'].some((flag) => CHOOSES_LINKER.test(flag));
  if (!linker || isChosen || !command || 'run' in command || others.length > 0) return link;
  return { ...link, actions: [{ ...command, args: [`-fuse-ld=${linker}`, ...command.args] }], fallback: [command] };
}
