/**
 * Seeded bad input for any parser. It must give a result or refuse in words, without taking long or holding much memory.
 * For a longer search: WARPBENCH_FUZZ_SCALE=50 WARPBENCH_FUZZ_SEED=2 npx vitest run bad-input --testTimeout=0
 */
import { runInNewContext } from 'node:vm';
import fc from 'fast-check';
import { UserError } from '../core/user-error';

export interface Subject {
  /** Inputs that it accepts. Bytes are written as Latin-1. */
  samples: string[];
  /** May throw a `UserError`. */
  parse(input: string): unknown;
  /** What to insert, besides pieces of the samples. */
  pieces?: string[];
}

const FUZZ_SCALE = Number(process.env.WARPBENCH_FUZZ_SCALE ?? 1);
const FUZZ_SEED = Number(process.env.WARPBENCH_FUZZ_SEED ?? 1);

/** At this length, work that grows with its square takes tens of seconds, and any other a fraction of one. */
const LONG_CHARACTERS = 150_000;
/** Processor time, so that a busy machine does not count. */
const HANG_MS = 4000;
/** Ends a loop that would hold up the test runner itself. */
const GIVE_UP_MS = 80_000;
const MAX_GROWTH_BYTES = 512 * 1024 ** 2;

const PIECES = [
  ...Array.from(' \t\n\r\0\\"\'`()[]{}<>,;:.*/#$%&=-+_a0\x7f\x80\xff项\ud800'),
  ...'__proto__ constructor -1 1e999 NaN 4294967295 99999999999999999999 \xff\xff\xff\xff \0\0\0\0'.split(' '),
];

/** Replaces `removed` characters at `at` with `times` copies of `text`. */
interface Edit {
  at: number;
  removed: number;
  text: string;
  times: number;
}

interface Damage {
  sample: number;
  edits: Edit[];
}

const damaged = ({ samples }: Subject, { sample, edits }: Damage): string =>
  edits.reduce(
    (input, { at, removed, text, times }) => input.slice(0, at) + text.repeat(times) + input.slice(at + removed),
    samples[sample] ?? '',
  );

const evenly = (below: number) => fc.noBias(fc.nat(Math.max(0, below - 1)));

/** `small` has bits lost, moved and garbled, up to pure noise. `long` repeats one bit, for long lines and deep nesting. */
function damageTo({ samples, pieces = [] }: Subject) {
  const ofSample = (kind: 'small' | 'long') => (sample: number) => {
    const text = samples[sample] ?? '';
    const at = evenly(text.length + 1);
    const words = Array.from(text.matchAll(/\w+|\W/g), ({ index }) => index);
    const excerpt = fc
      .tuple(evenly(words.length), fc.constantFrom(1, 1, 2, 2, 3, 4, 6, 9, 15, 30))
      .map(([first, count]) => ({ at: words[first] ?? 0, text: text.slice(words[first], words[first + count]) }));
    const piece = fc.oneof(fc.constantFrom(...PIECES), fc.constantFrom(...(pieces.length > 0 ? pieces : PIECES)));
    const inserted = fc.oneof(excerpt, fc.record({ at, text: piece }));
    const noise = fc.uint8Array({ maxLength: 200 }).map((bytes) => Buffer.from(bytes).toString('latin1'));
    const rest = text.length;
    const small = fc
      .record({
        at,
        text: fc.oneof(
          piece,
          excerpt.map((found) => found.text),
          fc.constant(''),
          noise,
        ),
      })
      .chain((edit) =>
        fc
          .constantFrom(0, 1, 5, 40, edit.text.length, edit.text.length, rest)
          .map((removed) => ({ ...edit, removed, times: 1 })),
      );
    const long = fc.tuple(inserted, fc.constantFrom(0, 0, 1, rest)).map(([edit, removed]) => ({
      ...edit,
      removed,
      times: Math.ceil(LONG_CHARACTERS / Math.max(1, edit.text.length)),
    }));
    const edits = kind === 'small' ? fc.array(small, { minLength: 1, maxLength: 4 }) : fc.tuple(long);
    return edits.map((chosen): Damage => ({ sample, edits: chosen }));
  };
  const of = (kind: 'small' | 'long') => fc.oneof(...samples.map((_, index) => ofSample(kind)(index)));
  return { small: of('small'), long: of('long') };
}

/** Throws unless the parser gives a result or a message, promptly. */
export async function survive(subject: Subject, input: string): Promise<void> {
  const [started, heldBefore] = [process.cpuUsage(), process.memoryUsage.rss()];
  try {
    await runInNewContext('work()', { work: () => subject.parse(input) }, { timeout: GIVE_UP_MS });
  } catch (error) {
    if (!(error instanceof UserError) || !error.message) throw error;
  }
  const usedMs = process.cpuUsage(started).user / 1000;
  if (usedMs > HANG_MS) throw new Error(`It took ${Math.round(usedMs)} ms.`);
  const grown = process.memoryUsage.rss() - heldBefore;
  if (grown > MAX_GROWTH_BYTES) throw new Error(`It took ${grown} bytes of memory.`);
}

export async function fuzz(subject: Subject): Promise<void> {
  // Input that is refused at its first word would test little.
  for (const sample of subject.samples) await subject.parse(sample);
  const { small, long } = damageTo(subject);
  for (const [damage, runs] of [[small, 100] as const, [long, 6] as const]) {
    const property = fc.asyncProperty(damage, (chosen) => survive(subject, damaged(subject, chosen)));
    await fc.assert(property, { seed: FUZZ_SEED, numRuns: Math.ceil(runs * FUZZ_SCALE), endOnFailure: true });
  }
}
