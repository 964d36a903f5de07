/** Wraps the body of each kernel, as native-kernels/cpu-runtime/include/warpbench_cpu/kernel.h describes. */
import type { Declaration } from '../../source/declarations';
import { readParameters } from '../../source/declarators';
import { routeGuards } from './guards';
import { writePhases } from './phases';
import type { Place, PlacedToken } from '../../source/preprocessed';
import { lineMarker, siteOf, type Rewrite } from './rewrite';
import { usesOnlyColumn, type Scheduler } from './scheduling';
import { closerOf, endsOperand, indexesIn, inside, isMember, textAt, type Range } from '../../source/token-ranges';
import type { FileFacts } from './uniformity';

export type Kernel = Declaration & { parameters: Range; body: Range };

export const isKernelDefinition = (declaration: Declaration): declaration is Kernel =>
  declaration.marks.has('__global__') && declaration.parameters !== undefined && declaration.body !== undefined;

const COORDINATES = { threadIdx: 'uint3', blockIdx: 'uint3', blockDim: 'dim3', gridDim: 'dim3' };

/** A lambda or a local class could not see coordinates that are locals of the kernel. */
function definesFunctions(tokens: PlacedToken[], body: Range): boolean {
  return [...indexesIn(body)].some((at) => {
    const text = textAt(tokens, at);
    return text === 'struct' || text === 'class' || (text === '[' && !endsOperand(tokens, at - 1));
  });
}

/** False for a pointer that the kernel only prints, compares or stores, which may point anywhere. */
function mayDereference(tokens: PlacedToken[], body: Range, name: string): boolean {
  return [...indexesIn(body)].some((at) => {
    if (textAt(tokens, at) !== name || isMember(tokens, at)) return false;
    const [before, after] = [textAt(tokens, at - 1), textAt(tokens, at + 1)];
    if (before === '*' || /^(\[|->|\+)$/.test(after)) return true;
    let start = at;
    while (start > body.first && !/^[;{}]$/.test(textAt(tokens, start - 1))) start--;
    const isCallArgument = /^[(,]$/.test(before) && /^[,)]$/.test(after);
    return isCallArgument && !/^(printf|if)$/.test(textAt(tokens, start));
  });
}

function launchBounds(rewrite: Rewrite, { first, parameters }: Kernel): string {
  const { tokens } = rewrite;
  const at = [...indexesIn({ first, last: parameters.first })].find(
    (own) => textAt(tokens, own) === '__launch_bounds__',
  );
  return at === undefined ? '()' : rewrite.inline(at + 1, closerOf(tokens, at + 1));
}

interface Parameter {
  name: string;
  /** `...` for a pack. */
  dots: string;
}

function lambdaParameters(parameters: Parameter[], coordinates: string[], isConst: (name: string) => boolean): string {
  const received = parameters.map(
    ({ name, dots }) =>
      `[[maybe_unused]] ::warpbench::cpu::Parameter<${isConst(name) ? 'const ' : ''}decltype(${name})>${dots} ${name}`,
  );
  return [...coordinates, ...received].join(', ');
}

/** For a debugger, the code around a kernel's body is said to come from here, so that no line of the user's has any. */
export const LAUNCH_FILE = '/cpu-runtime/launch';
/** For a debugger, the body has a local of this name, since its own name is that of a lambda. */
export const KERNEL_NAME_VARIABLE = '__warpbench_kernel_name';

export interface KernelForm {
  /** Given if kernels are to be made faster, at a cost to debugging. */
  facts?: FileFacts;
  debugs?: boolean;
}

export function wrapKernel(
  rewrite: Rewrite,
  kernel: Kernel,
  scheduler: Scheduler,
  { facts, debugs }: KernelForm,
): void {
  const { tokens } = rewrite;
  const { name, body } = kernel;
  const parameters = readParameters(tokens, inside(kernel.parameters)).flatMap((declarator) =>
    declarator
      ? [{ name: textAt(tokens, declarator.name), dots: textAt(tokens, declarator.name - 1) === '.' ? '...' : '' }]
      : [],
  );
  const names = parameters.map((own) => own.name);
  for (const at of indexesIn(body))
    if (/^(__func__|__FUNCTION__)$/.test(textAt(tokens, at))) rewrite.replace(at, `"${name}"`);

  const hasLocalIndex = !definesFunctions(tokens, body) && !names.some((own) => Object.hasOwn(COORDINATES, own));
  const coordinates = Object.entries(COORDINATES).map(([coordinate, type]) =>
    hasLocalIndex ? `[[maybe_unused]] const ::${type} ${coordinate}` : `::${type}`,
  );
  const needed = debugs ? 'fibers' : scheduler.scheduleOf(body, hasLocalIndex);
  const description = [
    `"${name}"`,
    '&::warpbench::cpu::mangledTag<__warpbench_tag>',
    siteOf(tokens[kernel.parameters.first] as PlacedToken),
    `"${names.map((own) => (mayDereference(tokens, body, own) ? own : '')).join(',')}"`,
    `::warpbench::cpu::launchBound${launchBounds(rewrite, kernel)}`,
    '&::warpbench::cpu::staticSharedBytes<__warpbench_tag>',
    facts !== undefined && needed === 'loop' && usesOnlyColumn(tokens, body),
  ];
  const phases = facts && hasLocalIndex ? writePhases(rewrite, body, names, scheduler, facts) : undefined;

  const isGuarded = facts && needed === 'loop' && routeGuards(rewrite, body, facts);
  if (isGuarded) coordinates.push('::warpbench::cpu::Guard *__warpbench_guard');
  const schedule = phases ? 'phases' : isGuarded ? 'guardedLoop' : needed;
  const [start, end] = [tokens[body.first] as PlacedToken, tokens[body.last] as PlacedToken];
  const moveTo = (place: Place) => (debugs ? lineMarker(place) : '');
  const aside = moveTo({ file: LAUNCH_FILE, line: 1 });
  const greeting = debugs
    ? `[[maybe_unused]] static const char ${KERNEL_NAME_VARIABLE}[] = "${name}"; ::warpbench_debugger_on_thread_start(); `
    : '';
  rewrite.prepend(
    body.first,
    `${aside}{ struct __warpbench_tag; static ::warpbench::cpu::Kernel __warpbench_kernel{${description.join(', ')}}; ` +
      `::warpbench::cpu::launch<::warpbench::cpu::Schedule::${schedule}>(__warpbench_kernel, ` +
      `${phases ? '::warpbench::cpu::BothBodies(' : ''}[](${lambdaParameters(parameters, coordinates, () => false)}) -> void { ${greeting}${moveTo(start)}`,
  );
  // A step can rest on the closing brace, where the last statement has been done and the variables are still there.
  if (debugs) rewrite.prepend(body.last, '[[maybe_unused]] volatile bool __warpbench_ends = true; ');
  rewrite.append(body.last, `${aside} }`);
  if (phases) {
    const leading = ['::warpbench::cpu::WholeBlock', ...coordinates.slice(1)];
    const received = lambdaParameters(parameters, leading, (own) => !phases.changedParameters.includes(own));
    rewrite.append(
      body.last,
      `, ${lineMarker(end, ' 3')}[](${received}) -> void { ${phases.body} }${lineMarker(end)})`,
    );
  }
  rewrite.append(body.last, `${parameters.map((own) => `, ${own.name}${own.dots}`).join('')}); }${moveTo(end)}`);
}
