/** Compiles each proposed fix for a launch, and keeps those that work. */
import type { QuickFix } from '../../protocol/diagnostic';
import { t } from '../../protocol/i18n';
import { formatSizes, product } from '../../protocol/launch-faults';
import { figure } from '../../protocol/words';
import { prepareBuild, type PreparedBuild } from '../build/prepare';
import { draftsAfter } from '../fixes/changes';
import { inspect, type Inspected, type RunOptions } from './inspect';
import { remediesFor } from './launch-remedies';
import { findLaunches, type FoundLaunch } from './launches';
import { faultOf, largestBlockFor } from './verdicts';
import { WrittenSources } from './written-source';

interface Trial {
  build: PreparedBuild;
  launches: FoundLaunch[];
}

const totalThreads = ({ sizes }: FoundLaunch) => product([...sizes.grid, ...sizes.block]);
const spillBytes = ({ kernels }: FoundLaunch) => Math.max(0, ...kernels.map((kernel) => kernel.spillStoreBytes));

/** A grid that is rounded up to cover the data may lose a few idle threads. */
function coversLess(before: FoundLaunch, after: FoundLaunch): boolean {
  return (totalThreads(after) ?? Infinity) < (totalThreads(before) ?? 0) * 0.9;
}

/** Says what the fix costs. */
function titleOf(fix: QuickFix, resizes: boolean, before: FoundLaunch, after: FoundLaunch): string {
  if (!resizes) {
    return spillBytes(after) > spillBytes(before)
      ? t`${fix.title} (spills ${figure(spillBytes(after))} bytes)`
      : fix.title;
  }
  const [had, has] = [totalThreads(before), totalThreads(after)];
  const block = formatSizes(after.sizes.block);
  const title = fix.title ? t`Shrink the block to ${block} by changing ${fix.title}` : t`Shrink the block to ${block}`;
  if (had === undefined || has === undefined) return t`${title} (check that the grid still covers the data)`;
  return had && has && coversLess(before, after) ? t`${title} (${figure(has)} threads, not ${figure(had)})` : title;
}

export class Trials {
  private readonly tried = new Map<string, Trial | undefined>();
  /** The launches that are not at fault, by id. */
  private readonly working: Map<string, FoundLaunch>;

  constructor(
    private readonly inspected: Inspected,
    launches: FoundLaunch[],
    private readonly sources: WrittenSources,
    private readonly options: RunOptions,
  ) {
    this.working = new Map(launches.filter((launch) => !faultOf(launch, inspected.build)).map((one) => [one.id, one]));
  }

  /** The fixes after which this launch works, everything compiles and no other launch is the worse. */
  async fixesFor(launch: FoundLaunch): Promise<QuickFix[]> {
    const { build } = this.inspected;
    const fault = faultOf(launch, build);
    const fixes = [];
    for (const { candidates, resizes = false } of fault ? await remediesFor(launch, fault, build, this.sources) : []) {
      for (const fix of candidates) {
        const trial = await this.attempt(fix);
        const after = trial?.launches.find(({ id }) => id === launch.id);
        if (!trial || !after || faultOf(after, trial.build)) continue;
        if (trial.launches.some((other) => this.isHarmed(other, trial.build))) continue;
        fixes.push({ ...fix, title: titleOf(fix, resizes, launch, after) });
        break;
      }
    }
    return fixes;
  }

  /** Whether a launch that worked now fails, covers less, or has less room for a size that is not known. */
  private isHarmed(after: FoundLaunch, build: PreparedBuild): boolean {
    const before = this.working.get(after.id);
    if (!before) return false;
    if (faultOf(after, build) || coversLess(before, after)) return true;
    const isUnknown = product(after.sizes.block) === undefined;
    return isUnknown && largestBlockFor(after, build) < largestBlockFor(before, this.inspected.build);
  }

  private async attempt(fix: QuickFix): Promise<Trial | undefined> {
    const key = JSON.stringify(fix.changes);
    if (this.tried.has(key)) return this.tried.get(key);
    const { build: original, views } = this.inspected;
    const [drafts, { toolchain }] = [await draftsAfter(fix, original), original.context];
    const build = await prepareBuild({ ...original.request, drafts, toolchain, purpose: 'trial', rebuild: false });
    const units = build.context.units.filter(({ source }) => views.some(({ unit }) => unit.source === source));
    const inspected = await inspect(build, units, this.options);
    const trial = inspected.compiled
      ? { build, launches: await findLaunches(inspected, new WrittenSources(build)) }
      : undefined;
    this.tried.set(key, trial);
    return trial;
  }
}
