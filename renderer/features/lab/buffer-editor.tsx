import { ToggleButton } from 'react-aria-components';
import { ELEMENT_TYPES } from '../../../protocol/frame';
import { t } from '../../../protocol/i18n';
import type { Slot } from '../../../protocol/lab';
import type { Argument, FILLS } from '../../../protocol/launch';
import { request } from '../../ipc';
import { relativePath } from '../../paths';
import { Icon, WithTooltip } from '../../ui/controls';
import { attempt } from '../../ui/notifications';
import { Select, type Option } from '../../ui/select';
import { writeArgument } from './actions';
import { Field, parseNumbers } from './field';
import { useLab } from './store';
import { numbersIn } from './value-editor';

type Contents = (typeof FILLS)[number] | 'file' | 'values';

const CONTENTS: Option<Contents>[] = [
  { value: 'zeros', label: t`Zeros` },
  { value: 'random', label: t`Random` },
  { value: 'ramp', label: t`Ramp` },
  { value: 'file', label: t`File…` },
];

/** No parameter can have this name. */
const AFRESH = '-';

/** For a pointer, or for a constant that is too long for sliders. */
export function BufferEditor({ slot, saved }: { slot: Slot; saved: Argument }) {
  const { name, isPointer } = slot;
  const setup = useLab((state) => state.setup);
  const write = (change: Argument) => writeArgument(slot, { ...saved, ...change });
  const contents = saved.file ? 'file' : saved.value ? 'values' : (saved.fill ?? 'zeros');
  const outputs = setup?.slots?.filter((other) => other.isPointer && !other.isConst && other.type === slot.type) ?? [];
  const isShown = saved.show ?? !slot.isConst;

  async function chooseContents(chosen: Contents): Promise<void> {
    const cleared = { file: undefined, value: undefined, fill: undefined };
    if (chosen === 'values') return write({ ...cleared, value: Array<number>(numbersIn(slot, saved)).fill(0) });
    const grid = setup?.launch.grid;
    const shape = saved.shape ?? (isPointer && grid && !Array.isArray(grid) ? grid.cover : undefined);
    if (chosen !== 'file') return write({ ...cleared, shape, fill: chosen });
    const [file] = await request('files.chooseToOpen');
    const folder = useLab.getState().chosen?.folder ?? '';
    if (file) await write({ ...cleared, shape: undefined, file: relativePath(folder, file) });
  }

  return (
    <>
      <Select
        label={t`${name} starts with`}
        value={contents}
        options={[
          ...CONTENTS,
          ...(contents === 'values' || !isPointer ? [{ value: 'values' as const, label: t`Values` }] : []),
        ]}
        onChange={(chosen) => attempt(() => chooseContents(chosen))}
      />
      {contents === 'file' && (
        <Field label={t`${name} file`} size="long" text={saved.file ?? ''} write={(file) => write({ file })} />
      )}
      {contents === 'values' && (
        <Field
          label={t`${name} values`}
          size="long"
          text={[saved.value].flat().join(', ')}
          write={(text) => write({ value: parseNumbers(text) })}
        />
      )}
      {contents === 'random' && (
        <Field
          label={t`${name} seed`}
          caption={t`Seed`}
          size="short"
          text={String(saved.seed ?? 1)}
          write={(text) => write({ seed: parseNumbers(text)[0] })}
        />
      )}
      {!slot.type && (
        <Select
          label={t`${name} type`}
          value={saved.type ?? 'u8'}
          options={ELEMENT_TYPES.map((value) => ({ value }))}
          onChange={(type) => attempt(() => write({ type }))}
        />
      )}
      {isPointer && (
        <>
          <Field
            label={t`${name} shape`}
            caption={t`Shape`}
            placeholder={t`The file's`}
            text={saved.shape?.join(' x ') ?? ''}
            write={(text) => write({ shape: text.trim() ? parseNumbers(text) : undefined })}
          />
          {(!slot.type || numbersIn(slot, saved) === 1) && (
            <Field
              label={t`${name} channels`}
              caption={t`Channels`}
              size="short"
              text={String(saved.channels ?? 1)}
              write={(text) => write({ channels: parseNumbers(text)[0] })}
            />
          )}
          <Select
            label={t`${name} in the next frame`}
            value={saved.from ?? AFRESH}
            options={[
              { value: AFRESH, label: t`Starts afresh` },
              ...outputs.map((other) => ({
                value: other.name,
                label: other.name === name ? t`Keeps its result` : t`Takes ${other.name}`,
              })),
            ]}
            onChange={(from) => attempt(() => write({ from: from === AFRESH ? undefined : from }))}
          />
          <WithTooltip text={t`Show ${name} in the viewer`}>
            <ToggleButton
              className="icon-button"
              aria-label={t`Show ${name}`}
              isSelected={isShown}
              onChange={(show) => attempt(() => write({ show }))}
            >
              <Icon name={isShown ? 'eye' : 'eye-closed'} />
            </ToggleButton>
          </WithTooltip>
        </>
      )}
    </>
  );
}
