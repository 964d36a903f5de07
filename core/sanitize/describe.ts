/** Puts what compute-sanitizer says into the codes and words of the CPU device. */
import path from 'node:path';
import type { Diagnostic } from '../../protocol/diagnostic';
import { count } from '../../protocol/words';
import { explainMessage } from '../diagnostics/explain';
import { unqualifiedName } from '../kernels/demangle';
import { parseFrame, wholeNumberIn, type LogRecord, type StackFrame } from './parse-report';

/** Left free after each allocation. Without it, the element past the end of one array is the first of the next. */
export const PADDING_BYTES = 1024;
const NULL_PAGE_BYTES = 2n ** 20n;
/** An index of 32 bits takes a pointer no further. */
const REACH_BYTES = 2n ** 35n;

export interface Finding extends Pick<Diagnostic, 'severity' | 'code' | 'message' | 'cause' | 'fix'> {
  /** Where it may be shown, best first. */
  frames: StackFrame[];
  /** Tells it from others of its code on its line. */
  variant?: string;
  /** CUDA fails every later call. */
  isFatal?: boolean;
}

type Wording = Omit<Finding, 'frames' | 'severity'> & Partial<Finding>;
type Rule = [headline: RegExp, describe: (groups: string[], record: LogRecord) => Wording | Wording[]];

const VERBS: Record<string, string> = { read: 'read', write: 'wrote' };
const verbOf = (access = '') => VERBS[access.toLowerCase()] ?? 'updated';

const detail = ({ details }: LogRecord, pattern: RegExp): string[] => pattern.exec(details.join('\n'))?.slice(1) ?? [];

/** "thread (36, 0, 0) of block (1, 0, 0) in `fill`". */
function actorOf(record: LogRecord): string {
  const [thread, block] = detail(record, /by thread (\([\d,]+\)) in block (\([\d,]+\))/);
  const who = thread ? `thread ${thread} of block ${block}`.replaceAll(',', ', ') : 'a thread';
  const kernel = unqualifiedName(record.device.at(-1)?.name ?? '__');
  return kernel.startsWith('__') ? who : `${who} in \`${kernel}\``;
}

function describeAddress(action: string, space: string, record: LogRecord): Wording {
  const [address = '0x0', trouble = ''] = detail(record, /(?:Access (?:to|at)|Address) (0x[\da-f]+) (.*)/);
  const [start, size] = detail(record, /nearest allocation at (0x[\da-f]+) of size ([^a-z]+)/);
  const outside = (where: string) => ({ code: 'out-of-bounds', message: `${action} ${where}` });
  const illegal = (what: string) => ({ code: 'illegal-address', message: `${actorOf(record)} used ${what}` });
  if (trouble.includes('misaligned')) return illegal('a pointer that is misaligned for its type');
  if (space === 'shared') return outside("outside the block's shared memory");
  if (space === 'local') return outside('outside a local array');
  if (!trouble.startsWith('is out of bounds'))
    return { code: 'memory-error', message: `${action} at an address that ${trouble || 'is not valid'}` };
  if (BigInt(address) < NULL_PAGE_BYTES) return illegal('a null pointer');
  const offset = start === undefined ? REACH_BYTES : BigInt(address) - BigInt(start);
  if (offset >= REACH_BYTES || offset <= -REACH_BYTES) {
    const fix = 'If that is host memory, give the kernel memory from cudaMalloc or cudaMallocManaged.';
    return { ...illegal(`the address ${address}, which is in no allocation`), fix };
  }
  const bytes = wholeNumberIn(size);
  return offset >= -PADDING_BYTES && offset < bytes + PADDING_BYTES
    ? outside(`at offset ${offset} of an allocation, which has ${bytes} bytes`)
    : outside(
        `in memory that was freed or never allocated, at offset ${offset} of the nearest allocation, which has ${bytes} bytes`,
      );
}

/** The tool names one access, and then each that it races with. */
function describeRaces([level, access, where = '']: string[], { details }: LogRecord): Wording[] {
  const first = parseFrame(where);
  return details.flatMap((line) => {
    const [, otherAccess, otherWhere] = /^and (\w+) access at (.*)$/.exec(line) ?? [];
    if (!otherWhere) return [];
    const second = parseFrame(otherWhere);
    const { file = '', line: number } = first.place ?? {};
    const inFile = file === second.place?.file ? '' : ` of ${path.win32.basename(file)}`;
    const when = number ? `on line ${number}${inFile}` : `in \`${unqualifiedName(first.name)}\``;
    // The tool only warns of lanes of one warp.
    const barrier = level === 'Warning' ? '__syncwarp()' : '__syncthreads()';
    return {
      code: 'missing-barrier',
      severity: level === 'Warning' ? 'warning' : 'error',
      message: `a thread in \`${unqualifiedName(second.name)}\` ${verbOf(otherAccess)} a part of shared memory that another ${verbOf(access)} ${when}, with no ${barrier} between them`,
      frames: [second, first],
      variant: when,
    };
  });
}

function describeCall([error = '', text, call = '']: string[]): Wording {
  const { cause, fix } = explainMessage(`CUDA error: ${error}`, 'program') ?? {};
  const what = /^cu(da)?Launch/.test(call) ? 'this launch' : call;
  return { code: 'failed-call', message: `${what} failed with ${error} (${text})`, cause, fix, variant: error };
}

const fatal = (wording: Wording): Wording => ({ ...wording, isFatal: true });

const RULES: Rule[] = [
  [
    /^Invalid __(\w+)__ (\w+) of size (\d+)/,
    ([space = '', access, size], record) =>
      fatal(describeAddress(`${actorOf(record)} ${verbOf(access)} ${count(Number(size), 'byte')}`, space, record)),
  ],
  [/^(Error|Warning): Race reported between (\w+) access at (.*)$/, describeRaces],
  [
    /^Uninitialized __\w+__ memory \w+ of size (\d+)/,
    ([size], record) => ({
      code: 'uninitialized-read',
      message: `${actorOf(record)} read ${count(Number(size), 'byte')} of device memory that nothing has written`,
      fix: 'Fill it first, with cudaMemset, cudaMemcpy or a kernel.',
    }),
  ],
  [
    /^Host API memory access error at .* of size ([^a-z]+)/,
    ([size], record) =>
      detail(record, /(Uninitialized)/)[0]
        ? {
            code: 'uninitialized-read',
            message: `this call copied ${count(wholeNumberIn(size), 'byte')} of device memory, some of which nothing has written`,
          }
        : {
            code: 'out-of-bounds',
            message: `this call used ${count(wholeNumberIn(size), 'byte')}, some of them outside any allocation`,
          },
  ],
  [
    /^Barrier error detected\. Invalid arguments/,
    (_, record) =>
      fatal({ code: 'warp-mask', message: `${actorOf(record)} is in a warp with a lane that its own mask leaves out` }),
  ],
  [
    /^Barrier error detected\. Divergent thread\(s\) in (\w+)/,
    ([group], record) =>
      fatal({
        code: 'barrier-deadlock',
        message: `${actorOf(record)} waits at this barrier, but other threads of its ${group} do not reach it`,
        fix: 'Move the barrier out of any condition that differs between threads.',
      }),
  ],
  [
    /^Warp assert/,
    (_, record) => fatal({ code: 'kernel-assert', message: `an assertion failed for ${actorOf(record)}` }),
  ],
  [/^Trace\/breakpoint trap/, (_, record) => fatal({ code: 'kernel-trap', message: `${actorOf(record)} trapped` })],
  [
    /^Malloc\/Free Error/,
    (_, record) =>
      fatal({
        code: 'invalid-free',
        message: `${actorOf(record)} freed memory that no kernel's malloc gave, or freed it twice`,
      }),
  ],
  [
    /^Leaked ([^a-z]+)bytes? at/,
    ([size]) => ({
      code: 'memory-leak',
      severity: 'warning',
      message: `an allocation of ${count(wholeNumberIn(size), 'byte')} made here was never freed`,
    }),
  ],
  [/^Program hit (\w+) .*due to "(.*)" on CUDA API call to (\w+)/, describeCall],
];

/** What no rule knows is passed on in the tool's words. */
export function describeRecord(record: LogRecord): Finding[] {
  const { headline, details, device, host } = record;
  const frames = [...device, ...host];
  const known = RULES.flatMap(([pattern, describe]) => {
    const found = pattern.exec(headline);
    return found ? describe(found.slice(1), record) : [];
  });
  if (known.length > 0) return known.map((wording) => ({ severity: 'error', frames, ...wording }));
  const message = [headline.replace(/^(Error|Warning): /, ''), ...details].join(' ');
  const severity = /^\S* ?Warning\b/.test(headline) ? 'warning' : 'error';
  return [{ severity, code: 'compute-sanitizer', message, frames, variant: headline.replace(/0x[\da-f]+/g, '') }];
}
