import { Slider, SliderThumb, SliderTrack } from 'react-aria-components';
import { elementBytes } from '../../../protocol/frame';
import { t } from '../../../protocol/i18n';
import type { Slot } from '../../../protocol/lab';
import { argumentOf, type Argument } from '../../../protocol/launch';
import { attempt } from '../../ui/notifications';
import { Select, type Option } from '../../ui/select';
import { tryArgument, writeArgument } from './actions';
import { Field, parseNumbers } from './field';
import { useLab } from './store';

type Origin = 'value' | NonNullable<Argument['bind']>;

const SCALAR_ORIGINS: Option<Origin>[] = [
  { value: 'value', label: t`Value` },
  { value: 'time', label: t`Time` },
  { value: 'frame', label: t`Frame` },
  { value: 'mouseX', label: t`Mouse x` },
  { value: 'mouseY', label: t`Mouse y` },
  { value: 'mouseDown', label: t`Mouse button` },
];
const VECTOR_ORIGINS: Option<Origin>[] = [
  { value: 'value', label: t`Value` },
  { value: 'mouse', label: t`Mouse` },
];

export const numbersIn = (slot: Slot, { type }: Argument): number =>
  (slot.elementBytes * slot.elements) / elementBytes(slot.type ?? type ?? 'u8');

/** What the sheet says, widened to hold the values. With nothing said, the values lie well inside. */
function rangeFor(slot: Slot, { min, max, value, type = slot.type }: Argument) {
  const values = [value ?? 0].flat().map(Number);
  const isFloat = type?.startsWith('f');
  const reach = slot.isBoolean
    ? 1
    : Math.min(
        2 * Math.max(...values.map(Math.abs)) || (isFloat ? 1 : 10),
        isFloat || !type ? Infinity : 2 ** (8 * elementBytes(type) - (type.startsWith('i') ? 1 : 0)) - 1,
      );
  const [least, most] = [Math.min(min ?? (isFloat ? -reach : 0), ...values), Math.max(max ?? reach, ...values)];
  return { min: least, max: most, step: isFloat ? 10 ** Math.floor(Math.log10((most - least || 1) / 200)) : 1 };
}

interface EditorProps {
  slot: Slot;
  /** What the sheet has. */
  saved: Argument;
}

function lanesOf(slot: Slot, saved: Argument, { value }: Argument): number[] {
  return Array.from({ length: numbersIn(slot, saved) }, (_, lane) => Number([value].flat()[lane] ?? 0));
}

function withValues(slot: Slot, saved: Argument, values: number[]): Argument {
  const { min, max } = rangeFor(slot, saved);
  return { ...saved, min, max, value: values.length > 1 ? values : values[0] };
}

/** All that is drawn again while a slider moves. */
function Sliders({ slot, saved }: EditorProps) {
  const changed = useLab(({ inputs }) => inputs.changed[slot.group]?.[slot.name]);
  const { min, max, step } = rangeFor(slot, saved);
  const values = lanesOf(slot, saved, argumentOf(changed ?? saved));
  return values.map((value, lane) => {
    const label = values.length > 1 ? `${slot.name}.${'xyzw'[lane]}` : slot.name;
    const withLane = (next: number) => withValues(slot, saved, values.with(lane, next));
    return (
      <div className="lab-lane" key={lane}>
        <Slider
          className="lab-slider"
          aria-label={label}
          value={value}
          minValue={min}
          maxValue={max}
          step={step}
          onChange={(next) => tryArgument(slot, withLane(next))}
          onChangeEnd={(next) => attempt(() => writeArgument(slot, withLane(next)))}
        >
          <SliderTrack className="lab-track">
            <SliderThumb className="lab-thumb" />
          </SliderTrack>
        </Slider>
        <Field
          label={t`${label} value`}
          size="short"
          text={String(value)}
          write={(text) => writeArgument(slot, withLane(parseNumbers(text)[0] ?? 0))}
        />
      </div>
    );
  });
}

export function ValueEditor({ slot, saved }: EditorProps) {
  const values = lanesOf(slot, saved, saved);
  const bindTo = (origin: Origin) =>
    writeArgument(
      slot,
      origin === 'value' ? { ...withValues(slot, saved, values), bind: undefined } : { ...saved, bind: origin },
    );
  return (
    <>
      <Select
        label={t`${slot.name} comes from`}
        value={saved.bind ?? 'value'}
        options={values.length > 1 ? VECTOR_ORIGINS : SCALAR_ORIGINS}
        onChange={(origin) => attempt(() => bindTo(origin))}
      />
      {!saved.bind && <Sliders slot={slot} saved={saved} />}
    </>
  );
}
