import { Cell, Column, Row, Table, TableBody, TableHeader } from 'react-aria-components';
import type { KernelResources } from '../../../protocol/build';
import { t } from '../../../protocol/i18n';
import { figure } from '../../../protocol/words';
import { openFile } from '../../editor/editors';
import { displayPath } from '../../shell/workspace';
import { EmptyState } from '../../ui/controls';
import { useCheck } from '../check/store';
import { useBuild } from './store';

const MAX_ROWS = 100;

const FIGURES: [title: string, read: (kernel: KernelResources) => number, isBad?: boolean][] = [
  [t`Registers`, (kernel) => kernel.registers],
  [t`Shared bytes`, (kernel) => kernel.sharedBytes],
  [t`Stack bytes`, (kernel) => kernel.stackBytes],
  [t`Spill stores`, (kernel) => kernel.spillStoreBytes, true],
  [t`Spill loads`, (kernel) => kernel.spillLoadBytes, true],
];

/** Those of the last build, brought up to date for the files that are open. */
export function useKernels(): KernelResources[] {
  const built = useBuild((state) => state.result?.kernels);
  const { kernels = [], files = [] } = useCheck((state) => state.compiled) ?? {};
  return [...kernels, ...(built ?? []).filter(({ file }) => !files.includes(file))];
}

export function KernelTable() {
  const kernels = useKernels();
  if (kernels.length === 0) {
    return (
      <EmptyState icon="chip" title={t`No kernel has been compiled for a GPU`}>
        <p>{t`Open a .cu file in a trusted folder to see registers, shared memory and spills. That needs the CUDA toolkit, but no GPU.`}</p>
      </EmptyState>
    );
  }
  return (
    <div className="kernel-table">
      <Table aria-label={t`Kernels`}>
        <TableHeader>
          <Column isRowHeader>{t`Kernel`}</Column>
          <Column>{t`Architecture`}</Column>
          {FIGURES.map(([title]) => (
            <Column key={title} className="figure">
              {title}
            </Column>
          ))}
          <Column>{t`Source`}</Column>
        </TableHeader>
        <TableBody>
          {kernels.slice(0, MAX_ROWS).map((kernel, index) => (
            <Row key={index} onAction={() => openFile(kernel.file, { line: kernel.line ?? 1 })}>
              <Cell className="truncate kernel-name">{kernel.name}</Cell>
              <Cell>{kernel.arch}</Cell>
              {FIGURES.map(([title, read, isBad]) => (
                <Cell key={title} className={isBad && read(kernel) > 0 ? 'figure spilled' : 'figure'}>
                  {figure(read(kernel))}
                </Cell>
              ))}
              <Cell className="truncate muted">
                {[displayPath(kernel.file), kernel.line].filter(Boolean).join(':')}
              </Cell>
            </Row>
          ))}
        </TableBody>
      </Table>
      {kernels.length > MAX_ROWS && (
        <p className="muted">{t`And ${kernels.length - MAX_ROWS} more. warpbench build --json lists all.`}</p>
      )}
    </div>
  );
}
