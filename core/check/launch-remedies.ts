/** Changes that might make a launch work. None is offered until a compile has shown that it does. */
import { MAX_BLOCK } from '../../protocol/architectures';
import type { QuickFix } from '../../protocol/diagnostic';
import { t } from '../../protocol/i18n';
import { product, type LaunchFault } from '../../protocol/launch-faults';
import { mostRegisters } from '../../protocol/occupancy';
import type { PreparedBuild } from '../build/prepare';
import { closerOf } from '../source/token-ranges';
import { isRelocatable } from '../devices/gpu/planner';
import { changeLines, changeProperty } from '../fixes/changes';
import { unqualifiedName } from '../kernels/demangle';
import type { FoundLaunch } from './launches';
import { largestBlockFor, targetsOf } from './verdicts';
import type { WrittenSources } from './written-source';

/** Ways to the same end, the least intrusive first. */
export interface Remedy {
  /** The new size is known only after a trial, so a candidate's title is just the name that it changes, if any. */
  resizes?: boolean;
  candidates: QuickFix[];
}

const MAX_CANDIDATES = 3;

function limitRegisters(launch: FoundLaunch, build: PreparedBuild): Remedy {
  const threads = product(launch.sizes.block) ?? 1;
  const limit = Math.min(...targetsOf(launch, build).map(({ gpu }) => mostRegisters(threads, gpu)));
  const units = [...(launch.view ? [launch.view.unit] : []), ...build.context.units];
  const unit = units.find(({ reached }) => reached.includes(launch.kernels[0]?.file ?? ''));
  const inScope = (title: string, source?: string) => ({
    title,
    changes: [changeProperty(build, 'cuda.maxRegisters', limit, source)],
  });
  if (!unit) return { candidates: [] };
  // The functions that a kernel calls in other files count towards its registers.
  return {
    candidates: [
      inScope(t`Limit registers to ${limit} in ${unit.label}`, unit.source),
      ...(isRelocatable(unit) ? [inScope(t`Limit registers to ${limit} in the whole project`)] : []),
    ],
  };
}

async function setLaunchBounds({ kernels: [kernel], sizes }: FoundLaunch, sources: WrittenSources): Promise<Remedy> {
  if (!kernel?.line) return { candidates: [] };
  const written = await sources.get(kernel.file);
  const { tokens, source } = written;
  const name = written.on(kernel.line).find((at) => tokens[at]?.text === unqualifiedName(kernel.name)) ?? 0;
  const start = tokens.findLastIndex(({ text }, at) => at < name && /^[;{}#]/.test(text));
  const existing = tokens.findIndex(({ text }, at) => at > start && at < name && text === '__launch_bounds__');
  const bounds = `__launch_bounds__(${product(sizes.block)})`;
  const offset = tokens[existing < 0 ? name : existing]?.offset ?? 0;
  const length = existing < 0 ? 0 : (tokens[closerOf(tokens, existing + 1)]?.offset ?? 0) + 1 - offset;
  if (source.text.slice(offset, offset + length).includes('\n')) return { candidates: [] };
  const changes = changeLines(source, [{ offset, length, insert: existing < 0 ? `${bounds} ` : bounds }]);
  return { candidates: [{ title: existing < 0 ? t`Add ${bounds}` : t`Change to ${bounds}`, changes }] };
}

/** Halving keeps the powers of two that reductions rely on. */
function halvedToFit(block: number[], largest: number): number[] {
  const overlong = block.findIndex((size, axis) => size > (MAX_BLOCK[axis] ?? 0));
  if (overlong < 0 && (product(block) ?? 0) <= largest) return block;
  const axis = overlong < 0 ? block.lastIndexOf(Math.max(...block)) : overlong;
  return halvedToFit(block.with(axis, Math.floor((block[axis] ?? 1) / 2)), largest);
}

function shrinkNamedLaunch(name: string, block: number[], build: PreparedBuild): QuickFix[] {
  const { grid, block: before = [] } = build.configured.launches.get(name) ?? {};
  const changes = [changeProperty(build, `launches.${name}.block`, block.slice(0, before.length))];
  if (Array.isArray(grid)) {
    const wider = block.map((size, axis) => Math.ceil(((grid[axis] ?? 1) * (before[axis] ?? 1)) / size));
    changes.push(changeProperty(build, `launches.${name}.grid`, wider.slice(0, Math.max(grid.length, before.length))));
  }
  return [{ title: '', changes }];
}

/**
 * The places where a literal may have been written: on its own line, or in a macro that is used there.
 * A name may mean more than the block's size, so the title gives it.
 */
async function literalEdits({ site, view }: FoundLaunch, origin: number, value: number, sources: WrittenSources) {
  const literal = site?.code.tokens[origin];
  if (!literal || !view) return [];
  const written = await sources.get(literal.file);
  const onLine = written.on(literal.line).flatMap((at) => written.tokens[at] ?? []);
  const edit = (offset: number) => [{ offset, length: literal.text.length, insert: String(value) }];
  const direct = onLine.flatMap(({ text, offset }, at) => {
    const [dot, name, equals] = [3, 2, 1].map((back) => onLine[at - back]?.text);
    const title = equals === '=' && dot !== '.' ? (name ?? '') : '';
    return text === literal.text ? [{ title, changes: changeLines(written.source, edit(offset)) }] : [];
  });
  const files = await Promise.all(view.unit.reached.map((file) => sources.get(file)));
  const defined = files.flatMap(({ source, tokens }) =>
    tokens.flatMap(({ text, offset }) => {
      const [, head = '', name, body] = /^(#\s*define\s+(\w+)\s+\(?\s*)(\w+)\s*\)?\s*(?:$|\/[/*])/.exec(text) ?? [];
      const isUsed = body === literal.text && onLine.some((token) => token.text === name);
      return isUsed ? [{ title: name ?? '', changes: changeLines(source, edit(offset + head.length)) }] : [];
    }),
  );
  return [...direct.reverse(), ...defined];
}

/** The size is changed where it is defined, so that a grid worked out from it follows. */
async function shrinkBlock(launch: FoundLaunch, build: PreparedBuild, sources: WrittenSources): Promise<Remedy> {
  const before = launch.sizes.block.map((size) => size ?? 1);
  const block = halvedToFit(before, largestBlockFor(launch, build));
  if (launch.name) return { resizes: true, candidates: shrinkNamedLaunch(launch.name, block, build) };
  const axis = block.findLastIndex((size, at) => size !== before[at]);
  const { origin } = launch.site?.block[axis] ?? {};
  if (origin === undefined) return { candidates: [] };
  // One literal may serve several axes, or be the only one of them that is changed.
  const alone = Math.floor((product(block) ?? 1) / (product(before.with(axis, 1)) ?? 1));
  const values = [...new Set([block[axis] ?? 1, alone])].filter((value) => value > 0);
  const edits = await Promise.all(values.map((value) => literalEdits(launch, origin, value, sources)));
  const candidates = edits.flatMap((ways) => ways.slice(0, MAX_CANDIDATES));
  return { resizes: true, candidates };
}

async function optIn({ site, sizes, spelling }: FoundLaunch, sources: WrittenSources): Promise<Remedy> {
  const call = `cudaFuncSetAttribute(${spelling}, cudaFuncAttributeMaxDynamicSharedMemorySize, ${sizes.sharedBytes});`;
  const changes = site && (await sources.of(site)).addBeside(site, 'before', call);
  return { candidates: changes ? [{ title: t`Opt in to more shared memory`, changes }] : [] };
}

export async function remediesFor(
  launch: FoundLaunch,
  { code }: LaunchFault,
  build: PreparedBuild,
  sources: WrittenSources,
): Promise<Remedy[]> {
  if (code === 'launch-shared-opt-in') return [await optIn(launch, sources)];
  if (code === 'launch-zero' || code === 'launch-shared') return [];
  return [
    ...(code === 'launch-registers' ? [limitRegisters(launch, build)] : []),
    ...(code === 'launch-registers' || code === 'launch-bounds' ? [await setLaunchBounds(launch, sources)] : []),
    await shrinkBlock(launch, build, sources),
  ];
}
