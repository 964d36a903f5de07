/** The line of facts above each kernel. */
import { MAX_THREADS_PER_BLOCK } from '../../../protocol/architectures';
import type { KernelResources } from '../../../protocol/build';
import type { CheckedLaunch } from '../../../protocol/check';
import { plural, t } from '../../../protocol/i18n';
import { occupancyOf, percent } from '../../../protocol/occupancy';
import { figure } from '../../../protocol/words';
import { onDocumentEdited } from '../../editor/documents';
import { registerLenses, type LensRow } from '../../editor/lenses';
import { lineAfterEdit } from '../../editor/line-after-edit';
import { monaco } from '../../editor/monaco';
import { uriForPath } from '../../editor/text-document';
import { showAssembly } from '../assembly/placement';
import { showOccupancy } from '../occupancy/store';
import { kernelUse } from './kernel-facts';
import { useCheck } from './store';

const SHOW_OCCUPANCY = 'warpbench.showOccupancy';
const SHOW_ASSEMBLY = 'warpbench.showAssembly';

function describeUse(kernel: KernelResources, launches: CheckedLaunch[]): string[] {
  const use = kernelUse(kernel, launches);
  if (!use) return [];
  const { demand, gpu, isLaunched, largestBlock } = use;
  const [{ occupancy }, threads] = [occupancyOf(demand, gpu), t`${plural(demand.threads, '# thread', '# threads')}`];
  if (occupancy === 0 || demand.threads > largestBlock) return [t`cannot launch ${threads}`];
  if (isLaunched) return [t`${percent(occupancy)} occupancy at ${threads}`];
  const limit = largestBlock < MAX_THREADS_PER_BLOCK ? [t`blocks up to ${figure(largestBlock)}`] : [];
  return [t`up to ${percent(occupancy)} occupancy`, ...limit];
}

/** One line has room for one instantiation on one architecture, so it shows the hungriest. */
function lensFor(kernels: KernelResources[], launches: CheckedLaunch[]): monaco.languages.Command {
  const kernel = kernels.reduce((most, next) => (next.registers > most.registers ? next : most));
  const { name, arch, registers, sharedBytes, spillStoreBytes } = kernel;
  const isOneOfSeveral = kernels.some((other) => other.name !== name);
  const facts = [
    isOneOfSeveral
      ? t`${name.slice(0, 40)} on ${arch}: ${plural(registers, '# register', '# registers')}`
      : t`${arch}: ${plural(registers, '# register', '# registers')}`,
    t`${figure(sharedBytes)} B shared`,
    spillStoreBytes > 0 ? t`${figure(spillStoreBytes)} B spilled` : t`no spills`,
    ...describeUse(kernel, launches),
    ...(kernels.length > 1 ? [t`${kernels.length - 1} more`] : []),
  ];
  return { id: SHOW_OCCUPANCY, title: facts.join(' · '), tooltip: t`Show occupancy`, arguments: [kernel] };
}

/** Several instantiations go by their template's name. */
function assemblyLensFor(kernels: KernelResources[]): monaco.languages.Command {
  const { file = '', name = '' } = kernels[0] ?? {};
  const kernel = kernels.every((other) => other.name === name) ? name : name.replace(/<.*/, '');
  return { id: SHOW_ASSEMBLY, title: t`PTX and SASS`, tooltip: t`Show PTX and SASS`, arguments: [file, kernel] };
}

function rowsFromResult(model: monaco.editor.ITextModel): LensRow[] {
  const { kernels = [], launches = [] } = useCheck.getState().compiled ?? {};
  const own = kernels.filter(({ file, line }) => line !== null && uriForPath(file).path === model.uri.path);
  return [...Map.groupBy(own, ({ line }) => line ?? 1)].map(([line, group]) => {
    const start = Math.min(line, model.getLineCount());
    // Above `template <...>`, where that has a line of its own.
    const top = start > 1 && /^\s*template\s*<.*>\s*$/.test(model.getLineContent(start - 1)) ? start - 1 : start;
    let commands: monaco.languages.Command[] | undefined;
    return { line: top, commands: () => (commands ??= [lensFor(group, launches), assemblyLensFor(group)]) };
  });
}

export function trackKernelLenses(): void {
  /** They follow their lines until the next result. Thousands of decorations would slow each keystroke. */
  const rows = new WeakMap<monaco.editor.ITextModel, LensRow[]>();
  function place(model: monaco.editor.ITextModel): LensRow[] {
    const placed = rowsFromResult(model);
    rows.set(model, placed);
    return placed;
  }
  const announce = registerLenses((model) => rows.get(model) ?? place(model));
  onDocumentEdited(({ model }, { changes }) => {
    if (changes.every(({ range, text }) => range.startLineNumber === range.endLineNumber && !text.includes('\n')))
      return;
    const moved = rows.get(model)?.flatMap((row) => {
      const line = lineAfterEdit(row.line, changes);
      return line ? { ...row, line } : [];
    });
    if (moved) rows.set(model, moved);
  });
  monaco.editor.registerCommand(SHOW_OCCUPANCY, (_, kernel: KernelResources) => showOccupancy(kernel));
  monaco.editor.registerCommand(SHOW_ASSEMBLY, (_, file: string, kernel: string) => showAssembly(file, { kernel }));
  useCheck.subscribe(({ compiled }, before) => {
    if (compiled === before.compiled) return;
    monaco.editor.getModels().forEach(place);
    announce();
  });
}
