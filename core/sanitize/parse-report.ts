/** Reads the log of compute-sanitizer, whichever of its tools wrote it. */
import { nameInSignature } from '../kernels/signature';

export interface StackFrame {
  name: string;
  place?: { file: string; line: number };
}

/** One unindented line, and the indented ones under it. */
export interface LogRecord {
  headline: string;
  /** Without the stacks. */
  details: string[];
  /** Innermost first. */
  device: StackFrame[];
  host: StackFrame[];
}

export interface SanitizerLog {
  records: LogRecord[];
  /** From the last lines. Undefined if the tool did not get that far. */
  total?: number;
  /** Those beyond the limit of what is printed. */
  unlisted: number;
}

/** Digits are grouped as the locale has it. */
export const wholeNumberIn = (text = ''): number => Number(text.replace(/\D/g, ''));

/** `fill(int *)+0x90 in /a/b.cu:8`, or `main in /a/b.cu:105 [0x96c3]`. Older toolkits put the place first. */
export function parseFrame(text: string): StackFrame {
  const bare = text.replace(/ ?\[(?:0x[\da-f]+|[^[\]]* hazards?)\]$/, '');
  const older = /^(?:0x[\da-f]+ in )?((?:\/|[A-Za-z]:[\\/]).*?):(\d+):(.*)$/.exec(bare);
  const [, signature = bare, file, line] = older
    ? ['', older[3], older[1], older[2]]
    : (/^(.*?) in (.+):(\d+)$/.exec(bare) ?? []);
  const name = nameInSignature(signature.replace(/^0x[\da-f]+ in |\+0x[\da-f]+$/g, ''));
  return file && Number(line) > 0 ? { name, place: { file, line: Number(line) } } : { name };
}

export function parseSanitizerLog(text: string): SanitizerLog {
  const log: SanitizerLog = { records: [], unlisted: 0 };
  let record: LogRecord | undefined;
  for (const written of text.split('\n')) {
    if (!written.startsWith('========= ')) continue;
    const line = written.slice(10).trim();
    if (line === '') continue;
    if (written[10] === ' ') {
      const [, stack, frame = ''] = /^(at |Device Frame:|Host Frame:) ?(.*)$/.exec(line) ?? [];
      if (stack) record?.[stack === 'Host Frame:' ? 'host' : 'device'].push(parseFrame(frame));
      else if (!/^(Saved host backtrace|in )/.test(line)) record?.details.push(line);
      continue;
    }
    record = undefined;
    const [, kind, amount, rest = ''] = /^([A-Z]+) SUMMARY: ([^a-z]+)(.*)$/.exec(line) ?? [];
    if (/not (?:printed|displayed)/.test(rest)) log.unlisted += wholeNumberIn(amount);
    else if (kind && kind !== 'LEAK') log.total = wholeNumberIn(amount);
    else if (!kind && line !== 'COMPUTE-SANITIZER')
      log.records.push((record = { headline: line, details: [], device: [], host: [] }));
  }
  return log;
}
