/** The line of facts above each kernel. */
import { MAX_THREADS_PER_BLOCK } from '../../../protocol/architectures';
import type { KernelResources } from '../../../protocol/build';
import type { CheckedLaunch } from '../../../protocol/check';
import { plural, t } from '../../../protocol/i18n';
import { occupancyOf, percent } from '../../../protocol/occupancy';
import { figure } from '../../../protocol/words';
import { registerLenses } from '../../editor/lenses';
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

/** Decorations carry each lens along with its line until the next result. */
const anchors = new WeakMap<monaco.editor.ITextModel, Map<string, monaco.languages.Command[]>>();

function anchorLenses(model: monaco.editor.ITextModel): void {
  const { kernels = [], launches = [] } = useCheck.getState().compiled ?? {};
  const own = kernels.filter(({ file, line }) => line !== null && uriForPath(file).path === model.uri.path);
  const byLine = [...Map.groupBy(own, ({ line }) => line ?? 1)];
  const decorations = byLine.map(([line]) => {
    const start = Math.min(line, model.getLineCount());
    // Above `template <...>`, where that has a line of its own.
    const top = start > 1 && /^\s*template\s*<.*>\s*$/.test(model.getLineContent(start - 1)) ? start - 1 : start;
    const stickiness = monaco.editor.TrackedRangeStickiness.NeverGrowsWhenTypingAtEdges;
    return { range: new monaco.Range(top, 1, top, 2), options: { stickiness } };
  });
  const ids = model.deltaDecorations([...(anchors.get(model)?.keys() ?? [])], decorations);
  anchors.set(
    model,
    new Map(byLine.map(([, group], at) => [ids[at] ?? '', [lensFor(group, launches), assemblyLensFor(group)]])),
  );
}

export function trackKernelLenses(): void {
  const announce = registerLenses((model) => {
    if (!anchors.has(model)) anchorLenses(model);
    return [...(anchors.get(model) ?? [])].flatMap(([id, commands]) => {
      const range = model.getDecorationRange(id);
      return range ? commands.map((command) => ({ range, command })) : [];
    });
  });
  monaco.editor.registerCommand(SHOW_OCCUPANCY, (_, kernel: KernelResources) => showOccupancy(kernel));
  monaco.editor.registerCommand(SHOW_ASSEMBLY, (_, file: string, kernel: string) => showAssembly(file, { kernel }));
  useCheck.subscribe(({ compiled }, before) => {
    if (compiled === before.compiled) return;
    monaco.editor.getModels().forEach(anchorLenses);
    announce();
  });
}
