import { t } from './i18n';
import type { Page } from './property-types';

export const PAGE_TITLES: Record<Page, string> = {
  General: t`General`,
  'C/C++': 'C/C++',
  CUDA: 'CUDA',
  Host: t`Host`,
  Linker: t`Linker`,
  Libraries: t`Libraries`,
  'Build Steps': t`Build Steps`,
  Run: t`Run`,
  Remote: t`Remote`,
  Macros: t`Macros`,
  CMake: 'CMake',
};
