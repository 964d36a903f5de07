/** The debugger's side of `native-kernels/cpu-runtime/src/engine/debugger.h`. */
import { parseLogLine, type LogDiagnostic } from '../diagnostics/parse-log';
import type { Gdb } from './gdb';
import { fieldsOf, listOf, quote, textOf } from './mi-parser';
import type { ThreadFilter } from './thread-filter';

const HOOKS = ['change', 'launch_end', 'error', 'thread_start'] as const;
export type Hook = (typeof HOOKS)[number];

export const MAX_FILTERS = 32;
const STATE = '(char *)&warpbench_debugger';
const MESSAGE_BYTES = 4096;

export class CpuLink {
  /** False until the first launch, when the runtime is sure to be loaded. */
  isAttached = false;
  private readonly numbers = new Map<Hook, string>();
  private readonly enabled = new Set<Hook>();
  private written?: string;

  constructor(private readonly gdb: Gdb) {
    // The console's `delete` and `disable` take these along with the user's.
    gdb.notices.on('breakpoint-deleted', ({ id }) => this.forget(textOf(id)));
    gdb.notices.on('breakpoint-modified', ({ bkpt }) => {
      const { number, enabled } = fieldsOf(bkpt);
      const hook = this.hookNumbered(textOf(number));
      if (hook) this.enabled[enabled === 'y' ? 'add' : 'delete'](hook);
    });
  }

  hookNumbered(number: string): Hook | undefined {
    return HOOKS.find((hook) => this.numbers.get(hook) === number);
  }

  /** The program stops at these hooks and no others. */
  async stopAt(wanted: Hook[]): Promise<void> {
    for (const hook of HOOKS) {
      const isWanted = wanted.includes(hook);
      if (isWanted === this.enabled.has(hook)) continue;
      const number = this.numbers.get(hook);
      const command = number
        ? `-break-${isWanted ? 'enable' : 'disable'} ${number}`
        : `-break-insert -f --function warpbench_debugger_on_${hook}`;
      const { bkpt } = await this.gdb.send(command);
      this.numbers.set(hook, number ?? textOf(fieldsOf(bkpt).number));
      this.enabled[isWanted ? 'add' : 'delete'](hook);
    }
  }

  /** Gives the runtime the filters, and says for each whether its breakpoint is needed now. */
  async armed(filters: ThreadFilter[]): Promise<boolean[]> {
    if (!this.isAttached) return filters.map(() => true);
    const words = Uint32Array.from([2 ** 32 - 1, 1, filters.length, ...filters.flat(2)]);
    const contents = Buffer.from(words.buffer).toString('hex');
    if (contents !== this.written) await this.gdb.send(`-data-write-memory-bytes ${quote(`${STATE} + 4`)} ${contents}`);
    this.written = contents;
    const bits = (await this.read(STATE, 8)).readUInt32LE(4);
    return filters.map((_, index) => ((bits >>> index) & 1) === 1);
  }

  /** A condition that, within its block, holds for the running thread alone. */
  async sameThread(): Promise<string> {
    return `*(unsigned *)${STATE} == ${(await this.read(STATE, 4)).readUInt32LE()}`;
  }

  /** What the runtime has just reported. */
  async error(): Promise<LogDiagnostic | undefined> {
    const bytes = await this.read('(char *)&warpbench_debugger_message', MESSAGE_BYTES);
    return parseLogLine(bytes.toString('utf8', 0, bytes.indexOf(0)).trim());
  }

  private forget(number: string): void {
    const hook = this.hookNumbered(number);
    if (hook) for (const known of [this.numbers, this.enabled]) known.delete(hook);
  }

  private async read(address: string, bytes: number): Promise<Buffer> {
    const { memory } = await this.gdb.send(`-data-read-memory-bytes ${quote(address)} ${bytes}`);
    return Buffer.from(textOf(listOf(memory)[0]?.contents), 'hex');
  }
}
