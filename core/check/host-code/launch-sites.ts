/** Finds each `kernel<<<...>>>(...)` and what can be known of it. */
import { MAX_GRID } from '../../../protocol/architectures';
import { expressionStart, launchAt, opensLaunch, type LaunchSite } from '../../source/cuda-syntax';
import { closerOf, holds, inside, splitAtCommas, textsIn, type Range } from '../../source/token-ranges';
import { Constants, type Dim3 } from './constants';
import type { HostCode } from './host-code';
import { reachability, type Reachability } from './reachability';
import { localVariable } from './variables';

/** A kernel as host code names it. */
export interface KernelName {
  /** With any namespaces. */
  name: string;
  /** Undefined where the source does not make one plain. */
  templateArguments: (string | undefined)[];
}

export interface Site extends LaunchSite {
  code: HostCode;
  /** The first token of the kernel's name. */
  start: number;
  spelling: string;
  /** Undefined for a launch through a pointer. */
  kernel?: KernelName;
  /** The named launch whose sizes it takes. */
  launchName?: string;
  grid: Dim3;
  block: Dim3;
  sharedBytes: number | undefined;
  runs: Reachability;
}

interface OptIn {
  kernel?: KernelName;
  bytes: number;
}

/** An overload that is only declared here may be the one that is launched, and another file has its figures. */
function hasOverloadElsewhere(code: HostCode, name: string): boolean {
  const declared = code
    .occurrences(name)
    .filter((at) => code.text(at + 1) === '(' && at < (code.functionAt(at)?.open ?? Infinity));
  const typesAt = (at: number) =>
    splitAtCommas(code.tokens, inside({ first: at + 1, last: closerOf(code.tokens, at + 1) }))
      .map((parameter) => textsIn(code.tokens, parameter).join(' ').replace(/ = .*/, ''))
      .map((words) => words.replace(/ (?!(int|long|char|short)$)\w+$/, ''))
      .join();
  const defined = new Set(declared.filter((at) => code.functionAt(at)).map(typesAt));
  return defined.size > 0 && declared.some((at) => !defined.has(typesAt(at)));
}

function kernelName(code: HostCode, constants: Constants, range: Range): KernelName | undefined {
  const words = textsIn(code.tokens, range);
  const angle = words.includes('<') ? words.indexOf('<') : words.length;
  const name = words
    .slice(0, angle)
    .join('')
    .replace(/^&?(::)?/, '');
  if (!/^\w+(::\w+)*$/.test(name) || (angle === 1 && localVariable(code, range.first))) return undefined;
  if (angle < words.length ? words.at(-1) !== '>' : hasOverloadElsewhere(code, code.text(range.last))) return undefined;
  const written = splitAtCommas(code.tokens, inside({ ...range, first: range.first + angle }));
  const templateArguments = written.map((argument) => {
    const text = textsIn(code.tokens, argument).join(' ');
    return /^(int|float|double)$/.test(text) ? text : constants.scalar(argument)?.value.toString();
  });
  return { name, templateArguments };
}

function readSite(code: HostCode, constants: Constants, open: number): Site | undefined {
  const { tokens } = code;
  const [site, start] = [launchAt(tokens, open), expressionStart(tokens, open - 1)];
  if (!site || start === undefined) return undefined;
  const configuration = { first: open + 3, last: site.close - 1 };
  const [grid, block, shared] = splitAtCommas(tokens, configuration);
  if (!grid || !block) return undefined;
  const callee = { first: start, last: open - 1 };
  const named = /^::warpbench::launches::(\w+)\(\)\.grid,::warpbench::launches::\1\(\)\.block,/;
  const sizes = { grid: constants.dim3(grid), block: constants.dim3(block) };
  // The data's size is behind most grids, and is tested for many reasons.
  const isGridAtFault = sizes.grid.some(
    (size, axis) => size && (size.value === 0 || size.value > (MAX_GRID[axis] ?? 0)),
  );
  const ranges = [block, ...(shared ? [shared] : []), ...(isGridAtFault ? [grid] : [])];
  const hasZero = [...sizes.grid, ...sizes.block].some((size) => size?.value === 0);
  return {
    ...site,
    code,
    start,
    spelling: textsIn(tokens, callee).join('').replaceAll(',', ', '),
    kernel: kernelName(code, constants, callee),
    launchName: named.exec(textsIn(tokens, configuration).join(''))?.[1],
    ...sizes,
    sharedBytes: shared ? constants.scalar(shared)?.value : 0,
    runs: reachability(code, constants, open, { ranges, hasZero }),
  };
}

function readOptIn(code: HostCode, constants: Constants, attribute: number): OptIn {
  const call = code.occurrences('cudaFuncSetAttribute').findLast((at) => at < attribute) ?? -2;
  const range = inside({ first: call + 1, last: closerOf(code.tokens, call + 1) });
  const [kernel, , bytes] = holds(range, attribute) ? splitAtCommas(code.tokens, range) : [];
  return {
    kernel: kernel && kernelName(code, constants, kernel),
    bytes: (bytes && constants.scalar(bytes)?.value) ?? Infinity,
  };
}

export interface Launching {
  sites: Site[];
  optIns: OptIn[];
  /** The program asks which GPU it has, and may choose its launches to suit. */
  adapts: boolean;
}

export function readLaunching(code: HostCode): Launching {
  const constants = new Constants(code);
  const opens = [...code.tokens.keys()].filter((at) => code.text(at) === '<' && opensLaunch(code.tokens, at));
  const attributes = ['cudaFuncAttributeMaxDynamicSharedMemorySize', 'CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES'];
  const limits = [
    'major',
    'sharedMemPerBlockOptin',
    'sharedMemPerMultiprocessor',
    'cudaDevAttrMaxSharedMemoryPerBlockOptin',
  ];
  return {
    sites: opens.flatMap((open) => readSite(code, constants, open) ?? []),
    optIns: attributes.flatMap((name) => code.occurrences(name).map((at) => readOptIn(code, constants, at))),
    adapts: limits.some((name) => code.occurrences(name).length > 0),
  };
}
