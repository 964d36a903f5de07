import { memo } from 'react';
import { useShallow } from 'zustand/react/shallow';
import { elementBytes } from '../../../protocol/frame';
import { plural, sentences, t } from '../../../protocol/i18n';
import { formatMs, type Slot } from '../../../protocol/lab';
import { argumentOf, gridBlocks, type WrittenArgument } from '../../../protocol/launch';
import { formatSizes } from '../../../protocol/launch-faults';
import { openFile } from '../../editor/editors';
import { showPanelTab } from '../../shell/layout';
import { displayPath } from '../../shell/workspace';
import { Button, EmptyState, Icon, IconButton } from '../../ui/controls';
import { attempt } from '../../ui/notifications';
import { runAgain, startOver, stepOnce, stopLab, togglePlaying, writeChanges } from './actions';
import { BufferEditor } from './buffer-editor';
import { Field, parseNumbers } from './field';
import { canPlay } from './loop';
import { useLab, type Problem } from './store';
import { TimingView } from './timing-view';
import { numbersIn, ValueEditor } from './value-editor';
import './lab.css';

function describeType({ type, elementBytes: bytes, elements, isPointer, isConst, isBoolean, group }: Slot): string {
  const lanes = type ? bytes / elementBytes(type) : 1;
  const element = isBoolean ? 'bool' : type ? `${type}${lanes > 1 ? `×${lanes}` : ''}` : `${bytes} B`;
  const prefix = group === 'constants' ? 'constant ' : isConst ? 'const ' : '';
  return `${prefix}${element}${elements > 1 ? `[${elements}]` : ''}${isPointer ? ' *' : ''}`;
}

/** Each edit brings a new setup, so a row follows its own text. */
const ArgumentRow = memo(function ArgumentRow({ state }: { state: string }) {
  const [slot, written] = JSON.parse(state) as [Slot, WrittenArgument | null];
  const saved = argumentOf(written ?? {});
  const hasSliders = !slot.isPointer && numbersIn(slot, saved) <= 4 && !saved.fill && !saved.file;
  return (
    <div className="lab-argument" role="group" aria-label={slot.name}>
      <code className="truncate">{slot.name}</code>
      <span className="muted">{describeType(slot)}</span>
      <div className="lab-controls">
        {hasSliders ? <ValueEditor slot={slot} saved={saved} /> : <BufferEditor slot={slot} saved={saved} />}
      </div>
    </div>
  );
});

function ProblemView({
  problem: { file, line, column, code, message, cause, fix },
  others,
}: {
  problem: Problem;
  others: number;
}) {
  const hasLaunch = useLab(({ chosen }) => chosen?.launch !== undefined);
  return (
    <div className="lab-problem" role="alert">
      <Icon name="error" className="error-text" />
      <p>
        {/[.?。？]$/.test(message) ? message : t`${message}.`}{' '}
        <span className="muted">
          {sentences(cause, fix, others > 0 && t`(${plural(others, '# more error', '# more errors')})`)}
        </span>
      </p>
      {(code === 'lab-signature' || !hasLaunch) && (
        <Button onPress={() => attempt(runAgain)}>{hasLaunch ? t`Propose Arguments` : t`Try Again`}</Button>
      )}
      {file && line && (
        <Button onPress={() => openFile(file, { line, column: column ?? 1 })}>{`${displayPath(file)}:${line}`}</Button>
      )}
    </div>
  );
}

function Sizes() {
  const setup = useLab((state) => state.setup);
  if (!setup) return null;
  const { launch, homes } = setup;
  const { grid, block } = launch;
  const write = (field: 'grid' | 'block', value: typeof grid) =>
    writeChanges([{ address: homes[field].address, edit: { keyPath: homes[field].keyPath, value } }]);
  const covers = !Array.isArray(grid);
  return (
    <>
      <Field
        label={t`Block`}
        caption={t`Block`}
        text={block.join(' x ')}
        write={(text) => write('block', parseNumbers(text))}
      />
      <span title={t`${formatSizes(gridBlocks(launch))} blocks`}>
        <Field
          label={covers ? t`Threads to cover` : t`Grid`}
          caption={covers ? t`Cover` : t`Grid`}
          text={(covers ? grid.cover : grid).join(' x ')}
          write={(text) => write('grid', covers ? { cover: parseNumbers(text) } : parseNumbers(text))}
        />
      </span>
    </>
  );
}

function Playback() {
  const isPlaying = useLab((state) => state.isPlaying);
  const frame = useLab(({ inputs }) => inputs.frame);
  return (
    <>
      <IconButton
        icon={isPlaying ? 'debug-pause' : 'play'}
        label={isPlaying ? t`Pause the Kernel` : t`Play the Kernel`}
        onPress={togglePlaying}
      />
      <IconButton icon="debug-step-over" label={t`Run One Frame`} isDisabled={isPlaying} onPress={stepOnce} />
      <IconButton icon="debug-restart" label={t`Start Over`} onPress={startOver} />
      <span className="muted lab-figure">{t`Frame ${frame}`}</span>
    </>
  );
}

function Status() {
  const text = useLab(({ setup, isCompiling, isHeld }) => {
    if (isHeld) return t`Waiting for the tuner`;
    if (isCompiling) return t`Updating…`;
    const compiled = setup?.compileMs ? ` · ${t`${setup.compiler} took ${formatMs(setup.compileMs)}`}` : '';
    return `${setup?.device.name ?? ''}${compiled}`;
  });
  return <span className="muted truncate lab-status">{text}</span>;
}

export function LabPanel() {
  const { chosen, setup, diagnostics, output } = useLab(
    useShallow((state) => ({
      chosen: state.chosen,
      setup: state.setup,
      diagnostics: state.diagnostics,
      output: state.output,
    })),
  );
  if (!chosen) {
    return (
      <EmptyState icon="beaker" title={t`No kernel in the Lab`}>
        <p>{t`Press “Run in Lab” above a kernel. It runs with no main(), and again as you type.`}</p>
      </EmptyState>
    );
  }
  const [problem] = diagnostics;
  return (
    <div className="lab">
      <div className="lab-main">
        <div className="lab-controls lab-toolbar">
          <strong className="truncate">{setup?.launch.kernel ?? chosen.kernel}</strong>
          <Sizes />
          {canPlay(setup) && <Playback />}
          <Status />
          <IconButton icon="dashboard" label={t`Tune This Launch`} onPress={() => showPanelTab('tuner')} />
          <IconButton icon="debug-stop" label={t`Stop the Lab`} onPress={() => attempt(stopLab)} />
        </div>
        {problem && <ProblemView problem={problem} others={diagnostics.length - 1} />}
        <div className="lab-scroll">
          <div className="lab-arguments">
            {setup?.slots?.map((slot) => (
              <ArgumentRow
                key={`${slot.group} ${slot.name}`}
                state={JSON.stringify([slot, setup.launch[slot.group]?.[slot.name]])}
              />
            ))}
          </div>
          {output && (
            <pre className="lab-output" aria-label={t`What the kernel printed`}>
              {output}
            </pre>
          )}
        </div>
      </div>
      <TimingView />
    </div>
  );
}
