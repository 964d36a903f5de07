/** Holds what the sheet gives against what the kernel takes. Anything that does not fit is refused. */
import path from 'node:path';
import { clamp } from '../../protocol/clamp';
import { elementBytes, MAX_FRAME_BYTES, type ElementType, type Frame } from '../../protocol/frame';
import { elementCount } from '../../protocol/frame-array';
import { listed, plural, t } from '../../protocol/i18n';
import type { Inputs, Slot } from '../../protocol/lab';
import { argumentOf, dimensions, type Argument } from '../../protocol/launch';
import { formatSizes } from '../../protocol/launch-faults';
import { figure } from '../../protocol/words';
import { hashOf } from '../fingerprint';
import { toSlashes } from '../project/macros';
import { sheetError } from '../project/sheet-document';
import { UserError } from '../user-error';
import { convertImage, filled, layoutOf, type DataFiles } from './contents';
import { encode, isFloat, rangeOf } from './elements';
import { constantNames, isDeclared } from './entry';
import { lanesOf } from './signature';
import { launchLayer, type Subject } from './subject';

export interface BufferPlan {
  name: string;
  /** Differs whenever the buffer has to be made anew. */
  key: string;
  bytes: number;
  /** Of what the kernel's pointer points to. */
  elementBytes: number;
  layout: Pick<Frame, 'width' | 'height' | 'depth' | 'channels' | 'type'>;
  isWritten: boolean;
  isShown: boolean;
  from?: string;
  contents(): Uint8Array;
}

export type Bound = { slot: Slot; value: Uint8Array } | { slot: Slot; buffer: BufferPlan };

type Fail = (message: string, fix?: string, code?: string) => UserError;

const MAX_BUFFER_BYTES = 2 * MAX_FRAME_BYTES;

function boundValues(
  bind: NonNullable<Argument['bind']>,
  { frame, timeSeconds, mouse }: Inputs,
  lanes: number,
): number[] {
  const pointer = [mouse.x, mouse.y, Number(mouse.isDown), 0];
  if (bind === 'mouse') return pointer.slice(0, Math.max(lanes, 2));
  return [{ time: timeSeconds, frame, mouseX: mouse.x, mouseY: mouse.y, mouseDown: Number(mouse.isDown) }[bind]];
}

function checkRange(values: number[], slot: Slot, type: ElementType, fail: Fail): void {
  const [least, most] = slot.isBoolean ? [0, 1] : rangeOf(type);
  const wrong = values.find((value) => value < least || value > most || !(isFloat(type) || Number.isInteger(value)));
  if (wrong !== undefined) throw fail(t`takes whole numbers from ${figure(least)} to ${figure(most)}, not ${wrong}.`);
}

function typeOf(slot: Slot, written: Argument, fail: Fail): ElementType {
  if (slot.holdsPointer)
    throw fail(t`holds pointers, which the Lab cannot supply.`, t`Pass the data as one flat buffer.`);
  if (slot.type && written.type && slot.type !== written.type)
    throw fail(
      t`is ${slot.type} in the kernel, and the launch says ${written.type}.`,
      t`Correct or remove its "type".`,
    );
  const type = slot.type ?? written.type;
  if (!type)
    throw fail(t`is a struct or void, so the launch must give the type of its numbers.`, t`Add, say, "type": "f32".`);
  checkRange(
    [written.min, written.max].filter((end) => end !== undefined),
    slot,
    type,
    fail,
  );
  return type;
}

/** False for what was written when the parameter was a pointer and now is not, or the reverse. */
export const isOfKind = ({ isPointer }: Slot, { shape, from, bind, value }: Argument): boolean =>
  isPointer ? !bind && (value === undefined || Array.isArray(value)) : !shape && !from;

class Binder {
  constructor(
    private readonly slot: Slot,
    private readonly written: Argument,
    private readonly folder: string,
    private readonly files: DataFiles,
    private readonly fail: Fail,
  ) {}

  /** `defaultShape` is that of a constant, which has a size of its own. */
  async buffer(defaultShape?: number[]): Promise<BufferPlan> {
    const { slot, written, fail } = this;
    const [type, lanes = 1] = [typeOf(slot, written, fail), lanesOf(slot)];
    const file = written.file ? await this.files.read(path.resolve(this.folder, toSlashes(written.file))) : undefined;
    const own = file && layoutOf(file, lanes);
    const values = written.value === undefined ? undefined : [written.value].flat().map(Number);
    const isListed = Array.isArray(written.value) && values;
    const channels =
      written.channels ?? (lanes > 1 ? lanes : file && !file.isImage && !written.shape ? (own?.channels ?? 1) : 1);
    const shape =
      written.shape ?? defaultShape ?? own?.shape ?? (isListed ? [Math.ceil(values.length / channels)] : undefined);
    if (!shape || (slot.isPointer ? !isOfKind(slot, written) : written.bind || (values && !isListed)))
      throw fail(
        t`is a pointer, so it needs a buffer.`,
        t`Give it {"shape": [width, height]} or {"file": "name.png"}.`,
        isOfKind(slot, written) ? undefined : 'lab-signature',
      );
    const numbers = elementCount(shape) * channels;
    const bytes = numbers * elementBytes(type);
    if (bytes > MAX_BUFFER_BYTES)
      throw fail(t`would take ${figure(bytes)} bytes, and a buffer in the Lab holds 2 GiB.`);
    if (bytes % slot.elementBytes !== 0)
      throw fail(
        t`has ${plural(bytes, '# byte', '# bytes')}, which is no whole number of its ${slot.elementBytes}-byte elements.`,
      );
    if (values && values.length !== numbers)
      throw fail(t`takes ${plural(numbers, '# number', '# numbers')}, and the launch gives ${values.length}.`);
    checkRange(values ?? [], slot, type, fail);
    if (
      file?.isImage &&
      dimensions(shape).join() !== own?.shape.join() &&
      !(shape.length === 1 && shape[0] === elementCount(own?.shape ?? []))
    )
      throw fail(
        t`is ${formatSizes(shape)}, and ${written.file} is ${formatSizes(own?.shape ?? [])}.`,
        t`Remove its "shape".`,
      );
    if (file && !file.isImage && (file.type !== type || file.data.length !== bytes))
      throw fail(
        t`takes ${figure(numbers)} of ${type}, and ${written.file} has ${figure(elementCount(file.shape))} of ${file.type}.`,
      );

    // The viewer has four channels, so more are laid side by side.
    const [width, height, depth] = dimensions(shape);
    const layout =
      channels > 4
        ? { width: width * channels, height, depth, channels: 1, type }
        : { width, height, depth, channels, type };
    const { name, isConst, isBoolean } = slot;
    return {
      name,
      key: hashOf([{ ...written, show: undefined }, layout, isConst, file?.stamp]),
      bytes,
      elementBytes: slot.elementBytes,
      layout,
      isWritten: !isConst,
      isShown: (written.show ?? !isConst) && bytes <= MAX_FRAME_BYTES,
      from: written.from,
      contents() {
        if (file) return file.isImage ? convertImage(file, type, channels) : file.data;
        if (values) return encode(type, numbers, (index) => values[index] ?? 0);
        return filled(isBoolean ? { max: 1, ...written } : written, type, numbers);
      },
    };
  }

  async value(inputs: Inputs): Promise<Uint8Array> {
    const { slot, written, fail } = this;
    const [type, bytes] = [typeOf(slot, written, fail), slot.elementBytes * slot.elements];
    const numbers = bytes / elementBytes(type);
    if (slot.isConst)
      throw fail(t`is const, so the compiler has built its value in.`, t`Remove const from its declaration.`);
    if (!Number.isInteger(numbers))
      throw fail(t`has ${plural(bytes, '# byte', '# bytes')}, which is no whole number of ${type}.`);
    if (!isOfKind(slot, written))
      throw fail(t`is not a pointer, so it takes a value and not a buffer.`, undefined, 'lab-signature');
    if (written.fill ?? written.file) {
      const buffer = await this.buffer([numbers / (lanesOf(slot) ?? 1)]);
      if (buffer.bytes === bytes) return buffer.contents();
      throw fail(t`has ${plural(bytes, '# byte', '# bytes')}, and the launch gives ${figure(buffer.bytes)}.`);
    }
    const [least, most] = slot.isBoolean ? [0, 1] : rangeOf(type);
    const fitted = (value: number) => (isFloat(type) ? value : clamp(Math.floor(value), least, most));
    const values = written.bind
      ? boundValues(written.bind, inputs, numbers).map(fitted)
      : [written.value ?? []].flat().map(Number);
    if (values.length !== numbers)
      throw fail(t`takes ${plural(numbers, '# number', '# numbers')}, and the launch gives ${values.length}.`);
    checkRange(values, slot, type, fail);
    return encode(type, numbers, (index) => values[index] ?? 0);
  }
}

function refusal(subject: Subject, { group, name }: Pick<Slot, 'group' | 'name'>, usual = 'lab-argument'): Fail {
  return (message, fix, code = usual) => {
    const { document, keyPath } = launchLayer(subject, group);
    const place = document ? sheetError(document, [...keyPath, 'launches', subject.name, group, name], '').details : {};
    return new UserError(code, `\`${name}\` ${message}`, { file: subject.build.project.file, ...place, fix });
  };
}

/** The compiler would complain of a line that the user did not write. */
export function refuseMissingConstants(subject: Subject): void {
  const name = constantNames(subject).find((one) => !isDeclared(subject, one));
  if (name)
    throw refusal(
      subject,
      { group: 'constants', name },
      'lab-signature',
    )(t`is among the launch's constants, and the source has no such variable.`);
}

export async function bindArguments(
  subject: Subject,
  slots: Slot[],
  inputs: Inputs,
  files: DataFiles,
): Promise<Bound[]> {
  const { launch } = subject;
  const parameters = slots.filter(({ group }) => group === 'arguments').map(({ name }) => name);
  const taken = t`${launch.kernel} takes ${listed(parameters) || t`nothing`}.`;
  const unknown = Object.keys(launch.arguments ?? {}).find((name) => !parameters.includes(name));
  if (unknown)
    throw refusal(subject, { group: 'arguments', name: unknown }, 'lab-signature')(t`is not a parameter: ${taken}`);
  const bound: Bound[] = [];
  for (const slot of slots) {
    const given = new Map(Object.entries({ ...launch[slot.group], ...inputs.changed[slot.group] })).get(slot.name);
    if (given === undefined)
      throw refusal(
        subject,
        slot,
        'lab-signature',
      )(
        t`has no value in the launch ${subject.name}.`,
        t`Add it to "arguments", or press "Run in Lab" above the kernel for a proposal.`,
      );
    const binder = new Binder(
      slot,
      argumentOf(given),
      launchLayer(subject, slot.group).folder,
      files,
      refusal(subject, slot),
    );
    bound.push(slot.isPointer ? { slot, buffer: await binder.buffer() } : { slot, value: await binder.value(inputs) });
  }
  const buffers = buffersOf(bound);
  for (const { name, from, bytes, layout } of buffers) {
    const source = buffers.find((other) => other.name === from);
    if (from === undefined || (source?.isWritten && source.bytes === bytes && source.layout.type === layout.type))
      continue;
    throw refusal(subject, { group: 'arguments', name })(
      t`cannot take its next frame from \`${from}\`.`,
      t`Name a buffer of the same type and size that the kernel writes.`,
    );
  }
  return bound;
}

export const buffersOf = (bound: Bound[]): BufferPlan[] =>
  bound.flatMap((one) => ('buffer' in one ? [one.buffer] : []));
