/** Memory shown in the viewer, and read again at each stop. */
import { useState } from 'react';
import { Dialog, Heading } from 'react-aria-components';
import { MAX_PICTURE_BYTES } from '../../../protocol/debug';
import type { ElementType } from '../../../protocol/frame';
import type { RawLayout } from '../../../protocol/frame-files';
import { t } from '../../../protocol/i18n';
import { getDocument } from '../../editor/documents';
import { request } from '../../ipc';
import { setDockVisible } from '../../shell/layout';
import { showModal } from '../../ui/modal';
import { LayoutForm } from '../viewer/raw-layout-form';
import { markStale, showFrame } from '../viewer/show';
import { findStream } from '../viewer/store';
import { streamKey } from '../viewer/streams';
import { currentLevel, isPaused, useDebug } from './store';

const SOURCE = t`Debugger`;

const layouts = new Map<string, RawLayout>();

const ELEMENTS: [RegExp, ElementType][] = [
  [/\bdouble/, 'f64'],
  [/half/, 'f16'],
  [/unsigned char|\buchar|uint8_t|\bbool\b|\bvoid\b/, 'u8'],
  [/\bchar|int8_t/, 'i8'],
  [/unsigned short|\bushort|uint16_t/, 'u16'],
  [/\bshort|int16_t/, 'i16'],
  [/unsigned long|\bulong|uint64_t|size_t/, 'u64'],
  [/\blong|int64_t/, 'i64'],
  [/unsigned|\buint/, 'u32'],
  [/\bint/, 'i32'],
];

/** Pixels are often plain bytes, indexed as in `pixels[offset * 4 + 1]`. */
function channelsInSource(name: string): string | undefined {
  const text = getDocument(useDebug.getState().frame?.file)?.model.getValue() ?? '';
  const uses = text.matchAll(/\b(\w+)\[(?:([34]) ?\* ?\w+|\w+ ?\* ?([34])) ?\+ ?[0-3] ?\]/g);
  const found = [...uses].find(([, own]) => own === name);
  return found?.[2] ?? found?.[3];
}

/** From the type, and for a pointer in a kernel from the size of the launch. */
async function proposeLayout(expression: string): Promise<RawLayout> {
  const ask = (text: string) => request('debug.evaluate', { level: currentLevel(), expression: text });
  const { type } = await ask(expression);
  const extent = async (axis: string) =>
    (useDebug.getState().stop?.focus && Number((await ask(`gridDim.${axis} * blockDim.${axis}`)).value)) || 256;
  const lengths = [...type.matchAll(/\[(\d+)\]/g)].map(([, length]) => Number(length)).reverse();
  const [width = 1, height = 1, depth = 1] = lengths.length > 0 ? lengths : [await extent('x'), await extent('y')];
  const element = ELEMENTS.find(([pattern]) => pattern.test(type))?.[1] ?? 'f32';
  const channels = Number(
    /[a-z]([234])\b/.exec(type)?.[1] ?? (lengths.length === 0 ? channelsInSource(expression) : undefined) ?? 1,
  );
  return { width, height, depth, channels, type: element, offsetBytes: 0, pitchBytes: 0, isBigEndian: false };
}

async function show(expression: string, layout: RawLayout): Promise<void> {
  const frame = await request('debug.picture', { level: currentLevel(), expression, layout });
  // The fourth channel of a buffer that is being filled is seldom meant as transparency.
  void showFrame({ ...frame, name: expression, opaque: true }, { source: SOURCE });
}

function PictureDialog({ given, initial, close }: { given: string; initial: RawLayout; close: () => void }) {
  const [expression, setExpression] = useState(given);
  const view = async (layout: RawLayout) => {
    await show(expression.trim(), layout);
    layouts.set(expression.trim(), layout);
    setDockVisible('sidePane', true);
    close();
  };
  return (
    <Dialog className="popup dialog debug-dialog">
      <Heading slot="title">{t`View as Image`}</Heading>
      <LayoutForm
        holder="memory"
        bytes={MAX_PICTURE_BYTES}
        initial={initial}
        isIncomplete={!expression.trim()}
        onView={view}
        onCancel={close}
      >
        <label>
          {t`Pointer or array`}
          <input
            className="text-input"
            spellCheck={false}
            value={expression}
            onChange={({ target }) => setExpression(target.value)}
          />
        </label>
      </LayoutForm>
    </Dialog>
  );
}

export async function viewAsImage(expression = ''): Promise<void> {
  const initial = layouts.get(expression) ?? (await proposeLayout(expression));
  await showModal((close) => <PictureDialog given={expression} initial={initial} close={() => close()} />);
}

async function refresh(): Promise<void> {
  for (const [expression, layout] of layouts) {
    if (!findStream(streamKey(SOURCE, expression)) || !isPaused()) continue;
    const others = [...layouts.keys()].filter((other) => other !== expression);
    await show(expression, layout).catch(() => isPaused() && markStale(SOURCE, t`Not readable here`, others));
  }
}

export function trackPictures(): void {
  useDebug.subscribe(({ phase, frame }, before) => {
    if (phase === 'paused' && frame !== before.frame) void refresh();
    if (phase === 'idle' && before.phase !== 'idle') markStale(SOURCE, t`Earlier run`);
  });
}
