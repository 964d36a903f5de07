/** Keeps gdb's breakpoints in step with the user's. */
import { stat } from 'node:fs/promises';
import type { Breakpoint, SourceLine } from '../../protocol/debug';
import type { Site } from '../run/site';
import { readTextFile } from '../text/text-file';
import { MAX_FILTERS, type CpuLink } from './cpu-link';
import { toDevicePath } from './device-paths';
import { refusal, type Gdb } from './gdb';
import { fieldsOf, listOf, quote, textOf, type MiFields } from './mi-parser';
import { DeviceSource, threadFilter, wholeCondition, type ThreadFilter } from './thread-filter';

/** The id of Run to Cursor's breakpoint. */
export const CURSOR = -1;

/** Which breakpoints count while the program next runs. */
export interface Scope {
  /** A condition that is added to every one. */
  alsoIf?: string;
  cursor?: Breakpoint;
  /** Only the cursor's counts. */
  ignoresOthers?: boolean;
}

interface Placed {
  /** gdb's, one for each name that its file may go by. None if gdb refused it. */
  numbers: string[];
  line: number;
  /** As the user gave it, and as gdb has it. */
  given: string;
  condition: string;
  isEnabled: boolean;
  filter?: ThreadFilter;
  problem?: string;
}

const NO_CODE = 'The program has no code at this line.';

const locationsOf = (breakpoint: MiFields) => (breakpoint.locations ? listOf(breakpoint.locations) : [breakpoint]);

export class Breakpoints {
  wanted: Breakpoint[] = [];
  private readonly placed = new Map<number, Placed>();
  /** Where each was first. Edits move the user's, and do not change the program. */
  private readonly builtLines = new Map<number, number>();
  private readonly startedMs = Date.now();
  private announced = '{}';

  constructor(
    private readonly gdb: Gdb,
    private readonly site: Site,
    private readonly cpu: CpuLink | undefined,
    private readonly onProblems: (problems: Record<number, string>) => void,
  ) {
    gdb.onNotice = (name, { bkpt }) => name === 'breakpoint-modified' && this.onModified(fieldsOf(bkpt));
  }

  isCursor(number: string): boolean {
    return this.placed.get(CURSOR)?.numbers.includes(number) ?? false;
  }

  /** Undefined if the file cannot be read, or is no longer what was built. */
  async sourceOf({ file }: SourceLine): Promise<DeviceSource | undefined> {
    const read = async () =>
      (await stat(file)).mtimeMs > this.startedMs ? undefined : new DeviceSource((await readTextFile(file)).text);
    return read().catch(() => undefined);
  }

  /** The program must not be running. */
  async apply({ alsoIf, cursor, ignoresOthers }: Scope = {}): Promise<void> {
    const wanted = [...this.wanted.filter(({ enabled }) => enabled), ...(cursor ? [cursor] : [])];
    for (const id of this.placed.keys()) if (!wanted.some((own) => own.id === id)) await this.remove(id);
    for (const breakpoint of wanted) await this.place(breakpoint, alsoIf);

    const filtered = [...this.placed.values()].filter(({ filter }) => filter).slice(0, MAX_FILTERS);
    const armed = await this.cpu?.armed(filtered.flatMap(({ filter }) => (filter ? [filter] : [])));
    for (const [id, own] of this.placed) {
      const isIdle = !alsoIf && armed?.[filtered.indexOf(own)] === false;
      const isEnabled = !isIdle && (id === CURSOR || !ignoresOthers);
      if (own.numbers.length > 0 && own.isEnabled !== isEnabled)
        await this.gdb.send(`-break-${isEnabled ? 'enable' : 'disable'} ${own.numbers.join(' ')}`).catch(refusal);
      own.isEnabled = isEnabled;
    }
    this.announce();
  }

  private async place(breakpoint: Breakpoint, alsoIf?: string): Promise<void> {
    const { id, file } = breakpoint;
    const given = wholeCondition(breakpoint);
    const condition = alsoIf && given ? `${alsoIf} && (${given})` : (alsoIf ?? given);
    const earlier = this.placed.get(id);
    if (earlier?.condition === condition) return;
    await this.remove(id);
    const line = this.builtLines.get(id) ?? breakpoint.line;
    if (id !== CURSOR) this.builtLines.set(id, line);
    const filter = earlier?.given === given ? earlier.filter : await this.filterOf({ file, line }, given);
    const placed: Placed = { numbers: [], line, given, condition, filter, isEnabled: true };
    this.placed.set(id, placed);
    const name = this.site.sitePath(file);
    try {
      for (const spelling of new Set([name, this.cpu ? name : toDevicePath(name)])) await this.insert(placed, spelling);
    } catch (error) {
      await this.remove(id);
      this.placed.set(id, { ...placed, numbers: [], problem: refusal(error) });
    }
  }

  private async insert(placed: Placed, file: string): Promise<void> {
    const { line, condition } = placed;
    const inserted = fieldsOf((await this.gdb.send(`-break-insert -f --source ${quote(file)} --line ${line}`)).bkpt);
    const number = textOf(inserted.number);
    placed.numbers.push(number);
    // On a GPU, a breakpoint in a kernel may wait until the kernel is loaded.
    if (this.cpu && inserted.pending) placed.problem = NO_CODE;
    // Or cuda-gdb puts it on a later line of a stub, where the kernel's names are unknown.
    const isStandIn = !this.cpu && !locationsOf(inserted).some((own) => Number(own.line) === line);
    if (condition) await this.gdb.send(`-break-condition ${isStandIn ? '--force ' : ''}${number} ${quote(condition)}`);
  }

  /** Code has been loaded, and gdb has looked for the breakpoint's line in it. */
  private onModified(modified: MiFields): void {
    const found = [...this.placed.values()].find(({ numbers }) => numbers.includes(textOf(modified.number)));
    if (!found || modified.pending) return;
    const atLine = locationsOf(modified).filter(({ line }) => Number(line) === found.line);
    // A capital N marks a place where the condition cannot be read.
    const isUnreadable = atLine.length > 0 && atLine.every(({ enabled }) => textOf(enabled).startsWith('N'));
    found.problem = isUnreadable ? 'The condition is not valid at this line.' : undefined;
    this.announce();
  }

  private async filterOf(place: SourceLine, condition: string): Promise<ThreadFilter | undefined> {
    if (!this.cpu || !condition) return undefined;
    const source = await this.sourceOf(place);
    return threadFilter(condition, (name) => source?.fixedValue(name, place.line));
  }

  private async remove(id: number): Promise<void> {
    const numbers = this.placed.get(id)?.numbers.join(' ');
    this.placed.delete(id);
    if (numbers) await this.gdb.send(`-break-delete ${numbers}`);
  }

  private announce(): void {
    const problems = Object.fromEntries(
      [...this.placed].flatMap(([id, { problem }]) => (problem ? [[id, problem]] : [])),
    );
    if (JSON.stringify(problems) !== this.announced) this.onProblems(problems);
    this.announced = JSON.stringify(problems);
  }
}
