/** Keeps gdb's breakpoints in step with the user's. */
import type { Breakpoint, SourceLine } from '../../protocol/debug';
import { t } from '../../protocol/i18n';
import type { Site } from '../run/site';
import type { BuiltSources } from './built-sources';
import { MAX_FILTERS, type CpuLink } from './cpu-link';
import { toDevicePath } from './device-paths';
import { refusal, type Gdb } from './gdb';
import { fieldsOf, listOf, quote, textOf, type MiFields } from './mi-parser';
import { changesValues } from './source-facts';
import { threadFilter, wholeCondition, type ThreadFilter } from './thread-filter';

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

interface Placed extends SourceLine {
  /** gdb's, one for each name that its file may go by. None if gdb refused it. */
  numbers: string[];
  /** As the user gave it, and as gdb has it. */
  given: string;
  condition: string;
  isEnabled: boolean;
  /** By a command in the console. */
  isDeleted?: boolean;
  filter?: ThreadFilter;
  problem?: string;
}

const NO_CODE = t`The program has no code at this line.`;
const ASSIGNS = t`A condition must not change a value. Write == to compare.`;

const locationsOf = (breakpoint: MiFields) => (breakpoint.locations ? listOf(breakpoint.locations) : [breakpoint]);

export class Breakpoints {
  wanted: Breakpoint[] = [];
  private readonly placed = new Map<number, Placed>();
  private announced = '{}';

  constructor(
    private readonly gdb: Gdb,
    private readonly site: Site,
    private readonly sources: BuiltSources,
    private readonly cpu: CpuLink | undefined,
    private readonly onProblems: (problems: Record<number, string>) => void,
  ) {
    gdb.notices.on('breakpoint-modified', ({ bkpt }) => this.onModified(fieldsOf(bkpt)));
    gdb.notices.on('breakpoint-deleted', ({ id }) => this.onDeleted(textOf(id)));
  }

  isCursor(number: string): boolean {
    return this.placed.get(CURSOR)?.numbers.includes(number) ?? false;
  }

  /** Why Run to Cursor's breakpoint could not be placed, after `apply`. */
  get cursorProblem(): string | undefined {
    const cursor = this.placed.get(CURSOR);
    return cursor?.numbers.length === 0 ? cursor.problem : undefined;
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
    const { id, file, line } = breakpoint;
    const given = wholeCondition(breakpoint);
    const condition = alsoIf && given ? `${alsoIf} && (${given})` : (alsoIf ?? given);
    const known = this.placed.get(id);
    const earlier = known?.file === file && known.line === line && !known.isDeleted ? known : undefined;
    if (earlier?.condition === condition) return;
    await this.remove(id);
    const filter = earlier?.given === given ? earlier.filter : await this.filterOf({ file, line }, given);
    const placed: Placed = { numbers: [], file, line, given, condition, filter, isEnabled: true };
    this.placed.set(id, placed);
    const name = this.site.sitePath(file);
    let problem = changesValues(given) ? ASSIGNS : undefined;
    for (const spelling of new Set([name, this.cpu ? name : toDevicePath(name)]))
      problem ??= await this.insert(placed, spelling).catch(refusal);
    if (problem === undefined) return;
    await this.remove(id);
    this.placed.set(id, { ...placed, numbers: [], problem });
  }

  /** Gives the reason if it must not stay. */
  private async insert(placed: Placed, file: string): Promise<string | undefined> {
    const { line, condition } = placed;
    const inserted = fieldsOf((await this.gdb.send(`-break-insert -f --source ${quote(file)} --line ${line}`)).bkpt);
    const number = textOf(inserted.number);
    placed.numbers.push(number);
    // On a GPU, a breakpoint in a kernel may wait until the kernel is loaded.
    if (this.cpu && inserted.pending) placed.problem = NO_CODE;
    else if (this.cpu && (await this.hasStrayed(placed, inserted))) return NO_CODE;
    // Or cuda-gdb puts it on a later line of a stub, where the kernel's names are unknown.
    const isStandIn = !this.cpu && !locationsOf(inserted).some((own) => Number(own.line) === line);
    if (condition) await this.gdb.send(`-break-condition ${isStandIn ? '--force ' : ''}${number} ${quote(condition)}`);
    return undefined;
  }

  /** From a line with no code gdb goes on to the next that has some, even if that is in another function. */
  private async hasStrayed({ file, line }: SourceLine, inserted: MiFields): Promise<boolean> {
    const source = await this.sources.of(file);
    const lines = locationsOf(inserted).map((own) => Number(own.line));
    if (!source || lines.includes(line)) return false;
    const wanted = source.functionAt(line);
    return !wanted || !lines.some((own) => source.functionAt(own) === wanted);
  }

  private numbered(number: string): Placed | undefined {
    return [...this.placed.values()].find(({ numbers }) => numbers.includes(number));
  }

  /** The user's list says what the breakpoints are, so it is put back. */
  private onDeleted(number: string): void {
    const found = this.numbered(number);
    if (found) Object.assign(found, { isDeleted: true, numbers: found.numbers.filter((own) => own !== number) });
  }

  /** Code has been loaded, and gdb has looked for the breakpoint's line in it. */
  private onModified(modified: MiFields): void {
    const found = this.numbered(textOf(modified.number));
    if (found && modified.enabled === 'n') found.isEnabled = false;
    if (!found || modified.pending) return;
    const atLine = locationsOf(modified).filter(({ line }) => Number(line) === found.line);
    // A capital N marks a place where the condition cannot be read.
    const isUnreadable = atLine.length > 0 && atLine.every(({ enabled }) => textOf(enabled).startsWith('N'));
    found.problem = isUnreadable ? t`The condition is not valid at this line.` : undefined;
    this.announce();
  }

  private async filterOf(place: SourceLine, condition: string): Promise<ThreadFilter | undefined> {
    if (!this.cpu || !condition) return undefined;
    const source = await this.sources.of(place.file);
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
