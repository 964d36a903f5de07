/** Asks for one frame at a time. Whatever changes meanwhile is merged into the next. */
import { t } from '../../../protocol/i18n';
import { isAnimated, type Inputs, type LabResult, type LabSetup } from '../../../protocol/lab';
import { argumentOf, dimensions, gridBlocks, type Argument } from '../../../protocol/launch';
import type { Frame } from '../../../protocol/frame';
import { errorCode, errorMessage, request } from '../../ipc';
import { markStale, showFrame } from '../viewer/show';
import type { PicturePointer } from '../viewer/show-options';
import { sourcesOf, useLab, withMeasurement } from './store';

export const SOURCE = t`Lab`;

/** Timing waits until a slider or the typing has rested. */
const REST_MS = 200;
/** A frame that took longer, such as the first after a pause, moves the clock no further. */
const LONGEST_STEP_SECONDS = 0.25;

const wanted = { frame: false, sources: false };
let isBusy = false;
let measuring: number | undefined;
let lastStepMs = 0;
/** Only the latest frame may ask for its successor. */
let latestShown: unknown;

export const argumentsOf = ({ launch }: LabSetup): Argument[] =>
  Object.values({ ...launch.constants, ...launch.arguments }).map(argumentOf);

export const canPlay = (setup: LabSetup | undefined): boolean =>
  setup !== undefined && argumentsOf(setup).some(isAnimated);

export function fail(error: unknown): void {
  const problem = { code: errorCode(error) ?? 'internal', message: errorMessage(error) };
  useLab.setState({ diagnostics: [problem], isCompiling: false });
  markStale(SOURCE, t`Stale`);
}

export function changeInputs(change: (inputs: Inputs) => Partial<Inputs>): void {
  useLab.setState(({ inputs }) => ({ inputs: { ...inputs, ...change(inputs) } }));
  refresh();
}

export function step(seconds = Math.min((performance.now() - lastStepMs) / 1000, LONGEST_STEP_SECONDS)): void {
  lastStepMs = performance.now();
  changeInputs(({ frame, timeSeconds }) => ({ frame: frame + 1, timeSeconds: timeSeconds + seconds }));
}

function onPointer({ x, y, isPressed, type }: PicturePointer): void {
  const { setup } = useLab.getState();
  if (setup && argumentsOf(setup).some(({ bind }) => bind?.startsWith('mouse')))
    changeInputs(() => ({ mouse: { x, y, isDown: isPressed && type !== 'release' } }));
}

function show(frame: Frame, { launch, device }: LabSetup): Promise<void> {
  const [blocks, [x, y]] = [gridBlocks(launch), dimensions(launch.block)];
  const isThreadPerPixel = blocks[0] === Math.ceil(frame.width / x) && blocks[1] === Math.ceil(frame.height / y);
  const block = isThreadPerPixel ? ([x, y] as const) : undefined;
  return showFrame(frame, { source: SOURCE, badge: device.kind.toUpperCase(), block, onPointer });
}

async function measure(): Promise<void> {
  const { setup, chosen } = useLab.getState();
  const isCurrent = () => useLab.getState().chosen === chosen;
  const timing = await request('lab.measure').catch((error: unknown) => (isCurrent() ? fail(error) : null));
  const version = setup?.version;
  if (timing && version && isCurrent())
    useLab.setState(({ history }) => ({ history: withMeasurement(history, timing, version) }));
}

/** A slider's value stands in only until the sheet has it. */
function stillChanged({ changed }: Inputs, { launch }: LabSetup): Inputs['changed'] {
  const unsaved = (group: keyof typeof changed) =>
    Object.fromEntries(
      Object.entries(changed[group] ?? {}).filter(([name, value]) => {
        const saved = launch[group]?.[name];
        return saved !== undefined && String(argumentOf(saved).value) !== String(argumentOf(value).value);
      }),
    );
  return { arguments: unsaved('arguments'), constants: unsaved('constants') };
}

/** Each frame brings a copy of what has not changed, which would draw the whole panel again. */
const orSame = <Value>(value: Value, earlier?: Value): Value =>
  earlier && JSON.stringify(value) === JSON.stringify(earlier) ? earlier : value;

/** Returns a promise only if the next frame has to wait. */
function accept({ ok, setup, frames, diagnostics, output }: LabResult): Promise<void> | void {
  const before = useLab.getState();
  const errors = diagnostics.filter(({ severity }) => severity === 'error');
  useLab.setState({
    // The form stays while the text does not compile.
    setup: setup ? orSame({ ...setup, slots: setup.slots ?? before.setup?.slots }, before.setup) : before.setup,
    inputs: { ...before.inputs, ...(setup && { changed: stillChanged(before.inputs, setup) }) },
    isPlaying: before.setup?.version && !canPlay(before.setup) ? canPlay(setup) : before.isPlaying,
    isCompiling: wanted.sources,
    diagnostics: orSame(errors, before.diagnostics),
    output,
  });
  if (!ok || !setup) return markStale(SOURCE, t`Stale`);
  // A buffer that is no longer shown gets no more frames.
  if (useLab.getState().setup !== before.setup)
    markStale(
      SOURCE,
      t`Stale`,
      frames.map(({ name }) => name),
    );
  const shown = Promise.all(
    frames.length > 0 ? frames.map((frame) => show(frame, setup)) : [new Promise(requestAnimationFrame)],
  );
  latestShown = shown;
  const plays = () => useLab.getState().isPlaying && canPlay(setup);
  if (!plays()) return void (measuring = window.setTimeout(() => void measure(), REST_MS));
  const playOn = () => void shown.then(() => latestShown === shown && plays() && step());
  return before.history.at(-1)?.version !== setup.version && !wanted.sources ? measure().then(playOn) : playOn();
}

async function run(): Promise<void> {
  const { chosen, inputs, isHeld } = useLab.getState();
  if (isBusy || isHeld || !wanted.frame || !chosen?.launch) return;
  const subject = wanted.sources ? { ...sourcesOf(chosen), launch: chosen.launch } : undefined;
  [isBusy, wanted.frame, wanted.sources] = [true, false, false];
  clearTimeout(measuring);
  const isCurrent = () => useLab.getState().chosen === chosen;
  try {
    const result = await request('lab.frame', { subject, inputs });
    // Any await here would let React draw before the next frame is asked for, and the two should overlap.
    const pending = result && isCurrent() && accept(result);
    if (pending) await pending;
  } catch (error) {
    // If the Lab's process has died, the next one knows nothing.
    wanted.sources = true;
    if (isCurrent()) fail(error);
  }
  isBusy = false;
  await run();
}

/** With `sources`, files and sheets are read again. Only device code that has changed is compiled. */
export function refresh({ sources = false } = {}): void {
  if (!useLab.getState().chosen?.launch) return;
  wanted.frame = true;
  wanted.sources ||= sources;
  if (sources) useLab.setState({ isCompiling: true });
  void run();
}

/** For a change of text, which makes a slow compile or kernel pointless. */
export function refreshAfterEdit(): void {
  if (isBusy) void request('lab.interrupt').catch(() => {});
  refresh({ sources: true });
}
