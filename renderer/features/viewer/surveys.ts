import { useMemo } from 'react';
import type { Samples } from '../../../protocol/frame-samples';
import { finish, survey, surveyCost, type Job, type Survey } from '../../../protocol/frame-statistics';
import { useJob } from './jobs';

/** A few milliseconds' work. */
const QUICK_VALUES = 2 ** 20;

const exact = new WeakMap<Samples, Survey>();
const estimated = new WeakMap<Samples, Survey>();

const isQuick = (samples: Samples) => surveyCost(samples) <= QUICK_VALUES;

/** At once: exact if that is quick or has been done, and otherwise an estimate to draw with meanwhile. */
export function surveySoFar(samples: Samples): Survey {
  const known = isQuick(samples) ? exact : estimated;
  const found = exact.get(samples) ?? known.get(samples) ?? finish(survey(samples, QUICK_VALUES));
  known.set(samples, found);
  return found;
}

export function* exactSurvey(samples: Samples): Job<Survey> {
  const found = exact.get(samples) ?? (yield* survey(samples));
  exact.set(samples, found);
  return found;
}

/** Renders again when `surveySoFar` has become exact. In an animation the result may be of a recent frame. */
export function useExactSurvey(samples: Samples | undefined, subject: string): Survey | undefined {
  const latest = useJob(
    useMemo(() => (samples && !isQuick(samples) ? () => exactSurvey(samples) : undefined), [samples]),
    subject,
  );
  if (samples && isQuick(samples)) return surveySoFar(samples);
  return (samples && exact.get(samples)) ?? latest;
}
