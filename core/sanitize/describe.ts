/** Puts what compute-sanitizer says into the codes and words of the CPU device. */
import path from 'node:path';
import type { Diagnostic } from '../../protocol/diagnostic';
import { plural, t } from '../../protocol/i18n';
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

function describeAccess(actor: string, access = '', bytes: number): string {
  if (/read/i.test(access)) return t`${actor} read ${plural(bytes, '# byte', '# bytes')}`;
  if (/write/i.test(access)) return t`${actor} wrote ${plural(bytes, '# byte', '# bytes')}`;
  return t`${actor} updated ${plural(bytes, '# byte', '# bytes')}`;
}

const VERBS: Record<string, string> = { read: t`read`, write: t`wrote` };
const verbOf = (access = '') => VERBS[access.toLowerCase()] ?? t`updated`;

const detail = ({ details }: LogRecord, pattern: RegExp): string[] => pattern.exec(details.join('\n'))?.slice(1) ?? [];

/** "thread (36, 0, 0) of block (1, 0, 0) in `fill`". */
function actorOf(record: LogRecord): string {
  const [thread, block] = detail(record, /by thread (\([\d,]+\)) in block (\([\d,]+\))/);
  const spaced = (index = '') => index.replaceAll(',', ', ');
  const who = thread ? t`thread ${spaced(thread)} of block ${spaced(block)}` : t`a thread`;
  const kernel = unqualifiedName(record.device.at(-1)?.name ?? '__');
  return kernel.startsWith('__') ? who : t`${who} in \`${kernel}\``;
}

function describeAddress(action: string, space: string, record: LogRecord): Wording {
  const [address = '0x0', trouble = ''] = detail(record, /(?:Access (?:to|at)|Address) (0x[\da-f]+) (.*)/);
  const [start, size] = detail(record, /nearest allocation at (0x[\da-f]+) of size ([^a-z]+)/);
  const actor = actorOf(record);
  const outside = (message: string) => ({ code: 'out-of-bounds', message });
  const illegal = (message: string) => ({ code: 'illegal-address', message });
  if (trouble.includes('misaligned')) return illegal(t`${actor} used a pointer that is misaligned for its type`);
  if (space === 'shared') return outside(t`${action} outside the block's shared memory`);
  if (space === 'local') return outside(t`${action} outside a local array`);
  if (!trouble.startsWith('is out of bounds'))
    return {
      code: 'memory-error',
      message: trouble ? t`${action} at an address that ${trouble}` : t`${action} at an address that is not valid`,
    };
  if (BigInt(address) < NULL_PAGE_BYTES) return illegal(t`${actor} used a null pointer`);
  const offset = start === undefined ? REACH_BYTES : BigInt(address) - BigInt(start);
  if (offset >= REACH_BYTES || offset <= -REACH_BYTES) {
    const fix = t`If that is host memory, give the kernel memory from cudaMalloc or cudaMallocManaged.`;
    return { ...illegal(t`${actor} used the address ${address}, which is in no allocation`), fix };
  }
  const bytes = wholeNumberIn(size);
  return offset >= -PADDING_BYTES && offset < bytes + PADDING_BYTES
    ? outside(t`${action} at offset ${offset} of an allocation, which has ${bytes} bytes`)
    : outside(
        t`${action} in memory that was freed or never allocated, at offset ${offset} of the nearest allocation, which has ${bytes} bytes`,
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
    const onLine =
      file === second.place?.file ? t`on line ${number}` : t`on line ${number} of ${path.win32.basename(file)}`;
    const when = number ? onLine : t`in \`${unqualifiedName(first.name)}\``;
    // The tool only warns of lanes of one warp.
    const barrier = level === 'Warning' ? '__syncwarp()' : '__syncthreads()';
    return {
      code: 'missing-barrier',
      severity: level === 'Warning' ? 'warning' : 'error',
      message: t`a thread in \`${unqualifiedName(second.name)}\` ${verbOf(otherAccess)} a part of shared memory that another ${verbOf(access)} ${when}, with no ${barrier} between them`,
      frames: [second, first],
      variant: when,
    };
  });
}

function describeCall([error = '', text, call = '']: string[]): Wording {
  const { cause, fix } = explainMessage(`CUDA error: ${error}`, 'program') ?? {};
  const what = /^cu(da)?Launch/.test(call) ? t`this launch` : call;
  return { code: 'failed-call', message: t`${what} failed with ${error} (${text})`, cause, fix, variant: error };
}

const fatal = (wording: Wording): Wording => ({ ...wording, isFatal: true });

const RULES: Rule[] = [
  [
    /^Invalid __(\w+)__ (\w+) of size (\d+)/,
    ([space = '', access, size], record) =>
      fatal(describeAddress(describeAccess(actorOf(record), access, Number(size)), space, record)),
  ],
  [/^(Error|Warning): Race reported between (\w+) access at (.*)$/, describeRaces],
  [
    /^Uninitialized __\w+__ memory \w+ of size (\d+)/,
    ([size], record) => ({
      code: 'uninitialized-read',
      message: t`${actorOf(record)} read ${plural(Number(size), '# byte', '# bytes')} of device memory that nothing has written`,
      fix: t`Fill it first, with cudaMemset, cudaMemcpy or a kernel.`,
    }),
  ],
  [
    /^Host API memory access error at .* of size ([^a-z]+)/,
    ([size], record) =>
      detail(record, /(Uninitialized)/)[0]
        ? {
            code: 'uninitialized-read',
            message: t`this call copied ${plural(wholeNumberIn(size), '# byte', '# bytes')} of device memory, some of which nothing has written`,
          }
        : {
            code: 'out-of-bounds',
            message: t`this call used ${plural(wholeNumberIn(size), '# byte', '# bytes')}, some of them outside any allocation`,
          },
  ],
  [
    /^Barrier error detected\. Invalid arguments/,
    (_, record) =>
      fatal({
        code: 'warp-mask',
        message: t`${actorOf(record)} is in a warp with a lane that its own mask leaves out`,
      }),
  ],
  [
    /^Barrier error detected\. Divergent thread\(s\) in (\w+)/,
    ([group], record) =>
      fatal({
        code: 'barrier-deadlock',
        message:
          group === 'warp'
            ? t`${actorOf(record)} waits at this barrier, but other threads of its warp do not reach it`
            : t`${actorOf(record)} waits at this barrier, but other threads of its block do not reach it`,
        fix: t`Move the barrier out of any condition that differs between threads.`,
      }),
  ],
  [
    /^Warp assert/,
    (_, record) => fatal({ code: 'kernel-assert', message: t`an assertion failed for ${actorOf(record)}` }),
  ],
  [/^Trace\/breakpoint trap/, (_, record) => fatal({ code: 'kernel-trap', message: t`${actorOf(record)} trapped` })],
  [
    /^Malloc\/Free Error/,
    (_, record) =>
      fatal({
        code: 'invalid-free',
        message: t`${actorOf(record)} freed memory that no kernel's malloc gave, or freed it twice`,
      }),
  ],
  [
    /^Leaked ([^a-z]+)bytes? at/,
    ([size]) => ({
      code: 'memory-leak',
      severity: 'warning',
      message: t`an allocation of ${plural(wholeNumberIn(size), '# byte', '# bytes')} made here was never freed`,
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
