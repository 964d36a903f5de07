import { useMemo } from 'react';
import { Button } from 'react-aria-components';
import { findMisses, type Tolerance } from '../../../protocol/frame-tolerance';
import { plural, t } from '../../../protocol/i18n';
import { figure } from '../../../protocol/words';
import { NumberField } from './fields';
import { useJob } from './jobs';
import { goTo } from './navigation';
import type { Scene } from './scene';
import { useViewer } from './store';

/** The verdict on a scene that shows the differences that are outside the tolerance. */
export function ToleranceFigures({ scene: { samples, subject }, tolerance }: { scene: Scene; tolerance: Tolerance }) {
  const misses = useJob(
    useMemo(() => () => findMisses(samples), [samples]),
    subject,
  );
  const field = (label: string, key: keyof Tolerance) => (
    <span className="tolerance-field">
      {label}
      <NumberField
        label={label}
        value={tolerance[key]}
        onChange={(value) => value >= 0 && useViewer.setState({ tolerance: { ...tolerance, [key]: value } })}
      />
    </span>
  );
  const values = t`${plural(samples.pixelCount * samples.channels, '# value', '# values')}`;
  const { worst } = misses ?? {};
  return (
    <>
      {field('rtol', 'relative')}
      {field('atol', 'absolute')}
      {!misses && <span>{t`Comparing…`}</span>}
      {misses?.count === 0 && <b>{t`All ${values} agree.`}</b>}
      {misses && worst !== undefined && (
        <>
          <span className="error-text">{t`${figure(misses.count)} of ${values} differ`}</span>
          <Button
            className="viewer-link"
            onPress={() => goTo(Math.floor(worst / samples.channels))}
          >{t`Go to the worst`}</Button>
        </>
      )}
    </>
  );
}
