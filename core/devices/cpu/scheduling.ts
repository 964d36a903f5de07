/**
 * Decides how each kernel's threads must be run, from the names that it can reach. Overloads and members that share
 * a name count as one, so the answer can be slower than necessary but never wrong.
 */
import type { Token } from '../../source/tokens';
import type { DeviceFunction } from './device-code';
import { closerOf, closingAngle, indexesIn, textAt, textsIn, type Range } from '../../source/token-ranges';

/** In the order of what they can do. The runtime's `Schedule` has the same names. */
const SCHEDULES = ['loop', 'indexedLoop', 'fibers'] as const;
export type Schedule = (typeof SCHEDULES)[number];

const [LOOP, INDEXED, FIBERS] = [0, 1, 2];

/** What in the runtime's headers waits for other threads. Every use of cooperative groups starts at one of these. */
const WAITS =
  /^(__syncthreads\w*|__syncwarp|__activemask|__nanosleep|__\w+_sync|this_thread_block|coalesced_threads|sync)$/;
/** What reads threadIdx without the kernel's body naming it. An assertion says which thread failed it, and printed
 * text is put in the order of the threads. */
const READS_INDEX =
  /^(this_grid|this_thread|grid_group|thread_block|printf|__assert_fail|__assert_rtn|_wassert|__trap|__brkpt|free|surf\dD\w+)$/;

const INDEX = /^(thread|block)Idx$/;

const PRODUCT = String.raw`(?:blockIdx \. x \* blockDim \. x|blockDim \. x \* blockIdx \. x)`;
const START = String.raw`(?:${PRODUCT}|\( ${PRODUCT} \))`;
const COLUMN = new RegExp(
  String.raw`(?<=[=([,] )(?:${START} \+ threadIdx \. x|threadIdx \. x \+ ${START})(?! [*/%])`,
  'g',
);

/** Whether a body uses blockIdx.x and threadIdx.x only in `blockIdx.x * blockDim.x + threadIdx.x`. */
export function usesOnlyColumn(tokens: Token[], body: Range): boolean {
  return !/\b(thread|block)Idx\b(?! \. [yz]\b)/.test(textsIn(tokens, body).join(' ').replace(COLUMN, ''));
}

const opensFunctionPointer = (tokens: Token[], at: number) =>
  textAt(tokens, at) === '(' && textAt(tokens, at + 1) === '*' && textAt(tokens, closerOf(tokens, at) + 1) === '(';

export class Scheduler {
  private readonly needOfName = new Map<string, number>();
  /** What any kernel may reach without naming it. */
  private floor: number;
  /** An expression with no call in it may still differ between threads, or have an effect, through an operator. */
  readonly hasActiveOperators: boolean;

  /**
   * `waiting` holds the tokens at which the rewriter made a thread wait. With `isRelocatable`, pointers and virtual
   * calls can lead to other files.
   */
  constructor(
    private readonly tokens: Token[],
    functions: DeviceFunction[],
    private readonly waiting: Set<number>,
    isRelocatable: boolean,
  ) {
    const mayCallAnything =
      isRelocatable && tokens.some(({ text }, at) => text === 'virtual' || opensFunctionPointer(tokens, at));
    this.floor = mayCallAnything ? FIBERS : isRelocatable ? INDEXED : LOOP;
    const callable = functions.filter(({ declaration }) => !declaration?.marks.has('__global__'));
    const defined = new Set(callable.filter(({ body }) => body).map(({ name }) => name));
    for (const { name, body, last } of callable) {
      if (name && !defined.has(name)) this.needOfName.set(name, FIBERS);
      // An operator or a constructor that is not defaulted or deleted may be defined in another file.
      if (!name && !body && isRelocatable && textAt(tokens, last - 2) !== '=') this.floor = FIBERS;
    }
    for (let changed = true; changed;) {
      changed = false;
      for (const callee of callable) {
        const need = this.needOf(callee, true);
        if (callee.name === undefined) this.floor = Math.max(this.floor, need);
        else if (need > (this.needOfName.get(callee.name) ?? LOOP)) {
          this.needOfName.set(callee.name, need);
          changed = true;
        }
      }
    }
    this.raiseFloorForIndirectUses(functions);
    const isActive = (code: Range) =>
      this.needOf(code, true) > LOOP || textsIn(tokens, code).some((text) => text.startsWith('atomic'));
    this.hasActiveOperators = callable.some((code) => code.declaration?.name === 'operator' && isActive(code));
  }

  /** A function whose address is taken can be called from anywhere, and so can a member's default value. */
  private raiseFloorForIndirectUses(functions: DeviceFunction[]): void {
    const inFunction = new Uint8Array(this.tokens.length);
    for (const { first, last } of functions) inFunction.fill(1, first, last + 1);
    for (const [at, { text }] of this.tokens.entries()) {
      const need = this.needOfName.get(text);
      if (need !== undefined && !this.isCalled(at)) this.floor = Math.max(this.floor, need);
      if (INDEX.test(text) && !inFunction[at]) this.floor = Math.max(this.floor, INDEXED);
    }
  }

  private isCalled(name: number): boolean {
    const end = textAt(this.tokens, name + 1) === '<' ? (closingAngle(this.tokens, name + 1) ?? name) : name;
    return textAt(this.tokens, end + 1) === '(';
  }

  private needOf(range: Range, countsOwnIndex: boolean, ignored?: Set<number>): number {
    let need = LOOP;
    for (const at of indexesIn(range)) {
      const text = textAt(this.tokens, at);
      if (ignored?.has(at)) continue;
      if (this.waiting.has(at) || WAITS.test(text)) return FIBERS;
      const readsIndex = INDEX.test(text) && (countsOwnIndex || textAt(this.tokens, at - 1) === '::');
      need = Math.max(need, readsIndex || READS_INDEX.test(text) ? INDEXED : LOOP, this.needOfName.get(text) ?? LOOP);
    }
    return need;
  }

  /** `hasLocalIndex` says that the body's `threadIdx` is a local. Tokens in `ignored` are dealt with by the caller. */
  scheduleOf(body: Range, hasLocalIndex: boolean, ignored?: Set<number>): Schedule {
    return SCHEDULES[Math.max(this.floor, this.needOf(body, !hasLocalIndex, ignored))] ?? 'fibers';
  }
}
