import { useEffect, useRef } from 'react';
import { plural, t } from '../../../protocol/i18n';
import { DEFAULT_LAUNCH, dimensions, gridBlocks, type Launch } from '../../../protocol/launch';
import { product } from '../../../protocol/launch-faults';
import type { LaunchState, PropertyEdit } from '../../../protocol/project';
import { Button, IconButton } from '../../ui/controls';
import { askForName } from '../../ui/dialogs';
import { attempt } from '../../ui/notifications';
import { Select } from '../../ui/select';
import { LaunchOccupancy } from '../occupancy/launch-occupancy';
import { asNumber, DraftInput } from './draft-input';
import { effective, FieldRow, type RowTools } from './field-row';
import type { Edit } from './use-page';

type Sizes = (number | string)[];

const GRID_MODES = [
  { value: 'blocks', label: t`Blocks` },
  { value: 'cover', label: t`Threads to cover` },
] as const;

function trimmed<Size>(sizes: Size[]): Size[] {
  return sizes.slice(0, Math.max(1, sizes.findLastIndex((size) => size !== 1) + 1));
}

interface SizeInputsProps extends Pick<RowTools, 'onProblem'> {
  label: string;
  sizes: number[];
  write: (sizes: Sizes) => Promise<void>;
}

function SizeInputs({ label, sizes, write, onProblem }: SizeInputsProps) {
  // One axis may be written before the page has heard that the last one was.
  const latest = useRef<Sizes>(dimensions(sizes));
  const signature = sizes.join();
  useEffect(() => void (latest.current = dimensions(signature.split(',').map(Number))), [signature]);
  const writeAxis = async (axis: number, text: string) => {
    const before = latest.current;
    latest.current = before.with(axis, text.trim() === '' ? 1 : asNumber(text));
    await write(trimmed(latest.current)).catch((error: unknown) => {
      latest.current = before;
      throw error;
    });
  };
  return (
    <div className="sizes">
      {dimensions(sizes).map((size, axis) => (
        <label key={axis}>
          {'xyz'[axis]}
          <DraftInput
            label={`${label} ${'xyz'[axis]}`}
            text={String(size)}
            write={(text) => writeAxis(axis, text)}
            onProblem={onProblem}
          />
        </label>
      ))}
    </div>
  );
}

function LaunchCard({ state: { name, isOwn, fields }, edit }: { state: LaunchState; edit: Edit }) {
  const launch: Launch = {
    kernel: effective(fields.kernel) ?? name,
    grid: effective(fields.grid) ?? DEFAULT_LAUNCH.grid,
    block: effective(fields.block) ?? DEFAULT_LAUNCH.block,
    sharedBytes: effective(fields.sharedBytes) ?? 0,
  };
  const { grid, block } = launch;
  const blocks = gridBlocks(launch);
  const covers = !Array.isArray(grid);
  const write = (field: keyof Launch, value: PropertyEdit['value']) => edit(['launches', name, field], value);
  const row = (field: keyof Launch, label: string) => ({
    label,
    state: fields[field],
    reset: () => write(field, undefined),
  });
  const covered = trimmed(blocks.map((size, axis) => size * (block[axis] ?? 1)));
  return (
    <section className="launch-card" aria-label={t`Launch ${name}`}>
      <header>
        <strong>{name}</strong>
        <code className="truncate">{`${launch.kernel}<<<WARPBENCH_LAUNCH(${name})>>>(…)`}</code>
        {isOwn && (
          <IconButton
            icon="trash"
            label={t`Remove ${name}`}
            onPress={() => attempt(() => edit(['launches', name], undefined))}
          />
        )}
      </header>
      <FieldRow {...row('kernel', t`Kernel`)}>
        {({ onProblem }) => (
          <DraftInput
            label={t`Kernel`}
            className="code"
            text={launch.kernel}
            write={(text) => write('kernel', text.trim() || undefined)}
            onProblem={onProblem}
          />
        )}
      </FieldRow>
      <FieldRow {...row('block', t`Block`)} help={t`${plural(product(block), '# thread', '# threads')} in each block.`}>
        {({ onProblem }) => (
          <SizeInputs label={t`Block`} sizes={block} write={(sizes) => write('block', sizes)} onProblem={onProblem} />
        )}
      </FieldRow>
      <FieldRow
        {...row('grid', t`Grid`)}
        help={
          product(blocks) === 1
            ? t`1 block, ${plural(product(covered), '# thread', '# threads')} in all.`
            : t`${trimmed(blocks).join(' × ')} blocks, ${plural(product(covered), '# thread', '# threads')} in all.`
        }
      >
        {({ onProblem, report }) => (
          <div className="collection">
            <Select
              label={t`Grid is given as`}
              value={covers ? 'cover' : 'blocks'}
              options={GRID_MODES}
              onChange={(mode) => report(write('grid', mode === 'cover' ? { cover: covered } : trimmed(blocks)))}
            />
            <SizeInputs
              label={t`Grid`}
              sizes={covers ? grid.cover : grid}
              write={(sizes) => write('grid', covers ? { cover: sizes } : sizes)}
              onProblem={onProblem}
            />
          </div>
        )}
      </FieldRow>
      <FieldRow {...row('sharedBytes', t`Shared Bytes`)} help={t`Dynamic shared memory for each block.`}>
        {({ onProblem }) => (
          <DraftInput
            label={t`Shared Bytes`}
            className="number"
            text={String(launch.sharedBytes)}
            write={(text) => write('sharedBytes', text.trim() ? asNumber(text) : undefined)}
            onProblem={onProblem}
          />
        )}
      </FieldRow>
      <LaunchOccupancy name={name} />
    </section>
  );
}

export function Launches({ launches, edit }: { launches: LaunchState[]; edit: Edit }) {
  const add = () =>
    askForName({
      title: t`Name the launch, usually after its kernel`,
      action: t`Add`,
      submit(name) {
        if (launches.some((launch) => launch.name === name))
          throw new Error(t`There is a launch of that name already.`);
        return edit(['launches', name], { ...DEFAULT_LAUNCH, kernel: name });
      },
    });
  return (
    <>
      {launches.map((state) => (
        <LaunchCard key={state.name} state={state} edit={edit} />
      ))}
      <div className="page-actions">
        <Button icon="add" onPress={() => attempt(add)}>{t`Add Launch…`}</Button>
        <p className="muted">{t`A named launch keeps grid and block sizes here. Code that includes warpbench.h uses it with WARPBENCH_LAUNCH(name).`}</p>
      </div>
    </>
  );
}
