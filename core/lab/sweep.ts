/** The variants that the tuner tries, and the edits that adopt one. */
import type { PropertyChange } from '../../protocol/diagnostic';
import { elementCount } from '../../protocol/frame-array';
import { t } from '../../protocol/i18n';
import type { Home, Variant } from '../../protocol/lab';
import { dimensions, gridBlocks, type Launch, type Sweep } from '../../protocol/launch';
import type { Settings } from '../../protocol/properties';
import { listParts } from '../../protocol/property-types';
import { writtenValue, type Section } from '../../protocol/sheet-schema';
import { figure } from '../../protocol/words';
import { macroName } from '../project/extra-flags';
import type { Layer } from '../project/layers';
import { UserError } from '../user-error';
import { homeIn, homeOf, layerWith, type Subject } from './subject';

const MAX_VARIANTS = 10_000;

const LINE_BLOCKS = [32, 64, 128, 256, 512, 1024].map((threads) => [threads]);
const TILE_BLOCKS = [8, 16, 32, 64, 128].flatMap((x) =>
  [1, 2, 4, 8, 16, 32].filter((y) => x * y >= 64 && x * y <= 1024).map((y) => [x, y]),
);

const withDefines = (own: string[], { defines }: Variant) => [
  ...own.filter((define) => !Object.hasOwn(defines, macroName(define))),
  ...Object.entries(defines).map(([name, value]) => `${name}=${value}`),
];

export const baselineOf = ({ launch, unit }: Subject): Variant => ({
  block: launch.block,
  maxRegisters: unit.settings['cuda.maxRegisters'],
  defines: {},
});

/** A grid given in blocks keeps its number of threads, and dynamic shared memory grows with the block. */
export function launchOf({ launch }: Subject, { block }: Variant): Launch {
  const cover = gridBlocks(launch).map((blocks, axis) => blocks * (launch.block[axis] ?? 1));
  const isSame = dimensions(block).join() === dimensions(launch.block).join();
  const used = cover.slice(0, Math.max(1, cover.findLastIndex((threads) => threads > 1) + 1));
  const growth = Math.max(1, Math.ceil(elementCount(block) / elementCount(launch.block)));
  return {
    ...launch,
    block,
    sharedBytes: launch.sharedBytes * growth,
    grid: isSame || !Array.isArray(launch.grid) ? launch.grid : { cover: used },
  };
}

export const settingsOf = ({ unit }: Subject, variant: Variant): Partial<Settings> => ({
  'cuda.maxRegisters': variant.maxRegisters,
  defines: withDefines(unit.settings.defines, variant),
});

/** A macro that the source ignores or overrides would give the same code under different names. */
function checkMacro({ files, build }: Subject, name: string): void {
  const says = (pattern: string) => files.some(({ source }) => new RegExp(pattern).test(source.text));
  const fail = (message: string, fix: string) =>
    new UserError('tune-define', message, { file: build.project.file, fix });
  if (!says(`\\b${name}\\b`)) throw fail(t`The source does not use ${name}.`, t`Take it out of the sweep.`);
  if (says(`#\\s*define\\s+${name}\\b`) && !says(`#\\s*(ifndef\\s+|if\\s*!\\s*defined[\\s(]*)${name}\\b`))
    throw fail(
      t`The source defines ${name} itself, so the sweep would change nothing.`,
      t`Put its #define between #ifndef ${name} and #endif.`,
    );
}

export function variantsOf(subject: Subject, sweep: Sweep): Variant[] {
  const baseline = baselineOf(subject);
  const isTiled = gridBlocks(subject.launch)[1] > 1 || dimensions(baseline.block)[1] > 1;
  const { blocks = isTiled ? TILE_BLOCKS : LINE_BLOCKS, defines = {} } = sweep;
  // The CPU device has no registers to limit.
  const limits = (subject.build.device.kind === 'gpu' && sweep.maxRegisters) || [baseline.maxRegisters];
  const total = Object.values(defines).reduce((product, { length }) => product * length, blocks.length * limits.length);
  if (total > MAX_VARIANTS)
    throw new UserError(
      'usage',
      t`The sweep has ${figure(total)} variants, and the tuner takes ${figure(MAX_VARIANTS)}.`,
    );
  let choices: Variant['defines'][] = [{}];
  for (const [name, values] of Object.entries(defines)) {
    checkMacro(subject, name);
    choices = choices.flatMap((chosen) => values.map((value) => ({ ...chosen, [name]: String(value) })));
  }
  const sizeOf = (size: number | string, chosen: Variant['defines']) => {
    const value = typeof size === 'string' ? Number(chosen[size]) : size;
    if (Number.isInteger(value) && value > 0) return value;
    throw new UserError('usage', t`A block's size is ${size}, which is not a swept define with whole values from 1.`);
  };
  const all = choices.flatMap((chosen) =>
    limits.flatMap((maxRegisters) =>
      blocks.map((block) => ({ block: block.map((size) => sizeOf(size, chosen)), maxRegisters, defines: chosen })),
    ),
  );
  return [...new Map(all.map((one) => [JSON.stringify({ ...one, block: dimensions(one.block) }), one])).values()];
}

/** Each value goes where it will take effect: into the strongest layer that has one already. */
export function changesFor(subject: Subject, variant: Variant): PropertyChange[] {
  const { build, unit, launch } = subject;
  const change = ({ address, keyPath }: Home, value: PropertyChange['edit']['value']) => ({
    address,
    edit: { keyPath, value },
  });
  const ownOf = (section: Section) => listParts(writtenValue(section, 'defines'));
  // A sheet is shared with other projects, and the project's own value wins over it.
  const inProject = (has: (section: Section) => unknown): Layer => {
    const layer = layerWith(build, has, unit.source);
    return layer.document === build.project.document ? layer : layerWith(build, () => undefined);
  };
  const chosen = launchOf(subject, variant);
  const changes = (['block', 'grid', 'sharedBytes'] as const)
    .filter((field) => chosen[field] !== launch[field])
    .map((field) => change(homeOf(subject, field), chosen[field]));
  if (variant.maxRegisters !== unit.settings['cuda.maxRegisters']) {
    const layer = inProject((section) => writtenValue(section, 'cuda.maxRegisters'));
    changes.push(change(homeIn(build, layer, ['cuda', 'maxRegisters']), variant.maxRegisters));
  }
  if (Object.keys(variant.defines).length > 0) {
    const layer = inProject(
      (section) =>
        ownOf(section).replaces ||
        ownOf(section).items.find((define) => Object.hasOwn(variant.defines, macroName(define))),
    );
    const { items, replaces } = ownOf(layer.section);
    const defines = withDefines(items, variant);
    changes.push(change(homeIn(build, layer, ['defines']), replaces ? { replace: defines } : defines));
  }
  return changes;
}
