import { sentences, t } from '../../../protocol/i18n';
import { formatRate } from '../../../protocol/measures';
import { percent } from '../../../protocol/occupancy';
import type { Counters, KernelProfile } from '../../../protocol/profile';
import * as words from '../../../protocol/profile-words';
import { Roofline } from './roofline';

function Share({ label, share, note }: { label: string; share: number; note?: string }) {
  return (
    <div className="profile-share">
      <span>{label}</span>
      <meter aria-label={label} value={share} />
      <span className="profile-figure">{percent(share)}</span>
      {note && <p className="muted">{note}</p>}
    </div>
  );
}

export function CountersView({ kernel, counters }: { kernel: KernelProfile; counters: Counters }) {
  const { computeShare, memoryShare, dram, achievedOccupancy, theoreticalOccupancy } = counters;
  const verdict = words.verdictOn(kernel, counters);
  const traffic =
    dram &&
    t`DRAM moved ${formatRate(dram.bytesPerSecond, 'B')} of a possible ${formatRate(dram.peakBytesPerSecond, 'B')}.`;
  return (
    <>
      <div className="profile-verdict">
        <strong>{verdict.title}</strong>
        <p>{verdict.text}</p>
      </div>
      <div className="profile-sections">
        <section>
          <h3>{t`Throughput, of the GPU's peak`}</h3>
          <Share label={t`Compute`} share={computeShare} />
          <Share label={t`Memory`} share={memoryShare} note={traffic ?? undefined} />
        </section>
        <section>
          <h3>{t`Occupancy`}</h3>
          <Share label={t`Achieved`} share={achievedOccupancy} />
          <Share
            label={t`Theoretical`}
            share={theoreticalOccupancy}
            note={sentences(...words.occupancyNotes(counters))}
          />
        </section>
        <section className="profile-stalls">
          <h3>{t`Where warps spent their time`}</h3>
          {words.notableStalls(counters).map((stall) => {
            const { title, text } = words.describeStall(stall);
            return <Share key={stall.reason} label={title} share={stall.share} note={text} />;
          })}
        </section>
        <section>
          <h3>{t`Roofline`}</h3>
          <Roofline counters={counters} />
        </section>
      </div>
    </>
  );
}
