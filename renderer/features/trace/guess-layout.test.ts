import { expect, test } from 'vitest';
import { judgeLayout } from '../viewer/raw-layout';
import { guessAllocationLayout, type Clues } from './guess-layout';

const LIST: Clues = { bytes: 4096, pitchBytes: 0, sourceLine: '', launches: [{ grid: [4, 1, 1], block: [256, 1, 1] }] };
const PICTURE: Clues = { ...LIST, launches: [...LIST.launches, { grid: [63, 38, 1], block: [16, 16, 1] }] };

const picture = { name: '', width: 64, height: 16, channels: 4, type: 'u8', bottomUp: true, opaque: true } as const;

test.for<[Clues, object]>([
  [
    { ...LIST, picture },
    { type: 'u8', channels: 4, width: 64, height: 16 },
  ],
  [
    { ...LIST, picture, sourceLine: 'sizeof(float)' },
    { type: 'f32', channels: 1 },
  ],
  [
    { ...LIST, sourceLine: 'cudaMalloc(&d, n * sizeof(int));' },
    { type: 'i32', width: 1024, height: 1 },
  ],
  [
    { ...LIST, sourceLine: 'n * sizeof( unsigned char )' },
    { type: 'u8', width: 4096 },
  ],
  [
    { ...LIST, sourceLine: 'n * sizeof(std::uint16_t)' },
    { type: 'u16', width: 2048 },
  ],
  [
    { ...LIST, sourceLine: 'n * sizeof(uchar4)' },
    { type: 'u8', channels: 4, width: 32, height: 32 },
  ],
  [{ ...LIST, sourceLine: 'n * sizeof(constructor)' }, { type: 'f32' }],
  [
    { ...PICTURE, bytes: 1000 * 600 * 4 },
    { type: 'f32', width: 1000, height: 600 },
  ],
  [
    { ...PICTURE, bytes: 1000 * 600 * 3 },
    { type: 'u8', channels: 3, width: 1000, height: 600 },
  ],
  [
    { ...PICTURE, bytes: 1000 * 600 * 8, sourceLine: 'sizeof(float2)' },
    { type: 'f32', channels: 2, width: 1000 },
  ],
  [
    { ...PICTURE, bytes: 4096 * 600, pitchBytes: 4096 },
    { width: 1008, height: 600, pitchBytes: 4096 },
  ],
])('case %#: the source line and the launch suggest a layout that fits', ([clues, layout]) => {
  expect(guessAllocationLayout(clues)).toMatchObject(layout);
  expect(judgeLayout(guessAllocationLayout(clues), clues.bytes).fits).toBe(true);
});
