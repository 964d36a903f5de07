import { COLOR_MAPS, type ColorMap } from '../../../protocol/frame-colors';
import { DEFAULT_DISPLAY, isScalar, type Display } from '../../../protocol/frame-display';
import type { Range } from '../../../protocol/frame-statistics';
import { t } from '../../../protocol/i18n';
import { IconButton } from '../../ui/controls';
import { Select } from '../../ui/select';
import { IconToggle, NumberField, Slider } from './fields';
import { channelName } from './format';
import './inspector.css';
import { changeColors, changeDisplay, rangeOf, type Scene } from './scene';
import { Statistics } from './statistics';
import { DIFFERENCE_DISPLAY } from './store';
import { surveySoFar } from './surveys';

const RANGES = [
  { value: 'usual', label: t`Automatic` },
  { value: 'data', label: t`Min to max` },
  { value: 'symmetric', label: t`Around zero` },
  { value: 'fixed', label: t`Fixed` },
] as const;

/** The others have proper names. */
const COLOR_MAP_TITLES: Record<string, string> = { Grey: t`Grey`, 'Blue to red': t`Blue to red` };

function RangeRow({ range, shown }: { range: Display['range']; shown: Range }) {
  const setEnd = (end: Partial<Range>) => {
    const fixed = { ...shown, ...end };
    if (fixed.low !== fixed.high) changeColors({ range: fixed });
  };
  const tidy = (value: number) => Number(value.toPrecision(7));
  return (
    <div className="inspector-row">
      <span>{t`Range`}</span>
      <Select
        label={t`Range`}
        value={typeof range === 'object' ? 'fixed' : range}
        options={RANGES}
        onChange={(kind) => changeColors({ range: kind === 'fixed' ? shown : kind })}
      />
      <NumberField label={t`Low end`} value={tidy(shown.low)} onChange={(low) => setEnd({ low })} />
      <NumberField label={t`High end`} value={tidy(shown.high)} onChange={(high) => setEnd({ high })} />
    </div>
  );
}

function ChannelSelect({ scene: { samples, display, isPlot } }: { scene: Scene }) {
  const singles = Array.from({ length: samples.channels }, (_, channel) => ({
    value: String(channel),
    label: t`${channelName(samples, channel)} only`,
  }));
  const options = [
    { value: 'all', label: samples.channels > 1 ? t`All channels` : t`Value` },
    ...(samples.channels === 4 && !isPlot ? [{ value: 'rgb', label: t`RGB, no alpha` }] : []),
    ...(samples.channels > 1 ? singles : []),
    ...(isPlot ? [] : [{ value: 'length', label: t`Magnitude` }]),
  ];
  const chosen = options.find(({ value }) => value === String(display.channel))?.value ?? 'all';
  const choose = (value: string) =>
    changeColors({ channel: /\d/.test(value) ? Number(value) : (value as Display['channel']) });
  return <Select label={t`Channel`} value={chosen} options={options} onChange={choose} />;
}

export function Inspector({ scene }: { scene: Scene }) {
  const { samples, display, isPlot, mode } = scene;
  const shown = rangeOf(scene, samples, surveySoFar(samples));
  const { exposureStops, gamma, colorMap, flipAcross, flipDown } = display;
  const reset = () => {
    changeColors(
      mode === 'difference'
        ? DIFFERENCE_DISPLAY
        : { ...DEFAULT_DISPLAY, sliceAxis: display.sliceAxis, slice: display.slice },
    );
  };
  return (
    <section className="inspector" aria-label={t`Inspector`}>
      <Statistics scene={scene} shown={shown} />
      <RangeRow range={display.range} shown={shown} />
      {!isPlot && (
        <div className="inspector-row">
          <span>{t`Exposure`}</span>
          <Slider
            label={t`Exposure`}
            min={-10}
            max={10}
            step={0.25}
            value={exposureStops}
            onChange={(stops) => changeColors({ exposureStops: stops })}
          />
          <span className="inspector-value">{`${exposureStops > 0 ? '+' : ''}${exposureStops}`}</span>
          <span className="muted">{t`Gamma`}</span>
          <Slider
            label={t`Gamma`}
            min={0.2}
            max={4}
            step={0.1}
            value={gamma}
            onChange={(value) => changeColors({ gamma: value })}
          />
          <span className="inspector-value">{gamma.toFixed(1)}</span>
        </div>
      )}
      <div className="inspector-row">
        <span>{t`Show`}</span>
        <ChannelSelect scene={scene} />
        {!isPlot && isScalar(samples, display) && (
          <Select
            label={t`Colour map`}
            value={colorMap}
            options={Object.keys(COLOR_MAPS).map((value) => ({
              value: value as ColorMap,
              label: COLOR_MAP_TITLES[value] ?? value,
            }))}
            onChange={(map) => changeColors({ colorMap: map })}
          />
        )}
        <span className="inspector-buttons">
          {!isPlot && (
            <>
              <IconToggle
                icon="arrow-both"
                label={t`Flip Left to Right`}
                isSelected={flipAcross}
                onChange={(isOn) => changeDisplay({ flipAcross: isOn })}
              />
              <IconToggle
                icon="arrow-both upright"
                label={t`Flip Top to Bottom`}
                isSelected={flipDown}
                onChange={(isOn) => changeDisplay({ flipDown: isOn })}
              />
            </>
          )}
          <IconButton icon="discard" label={t`Reset Display`} onPress={reset} />
        </span>
      </div>
    </section>
  );
}
