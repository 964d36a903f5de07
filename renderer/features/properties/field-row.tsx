import { useState, type ReactNode } from 'react';
import { t } from '../../../protocol/i18n';
import type { FieldState } from '../../../protocol/project';
import { errorMessage } from '../../ipc';
import { IconButton } from '../../ui/controls';

export interface RowTools {
  onProblem: (message: string) => void;
  /** For controls that write at once. */
  report: (writing: Promise<void>) => void;
}

interface FieldRowProps {
  label: string;
  help?: string;
  /** Its key in the file. */
  name?: string;
  state: FieldState<unknown>;
  reset: () => Promise<void>;
  children: (tools: RowTools) => ReactNode;
}

const DEFAULT_ORIGINS = new Map([
  ['Default', t`Default`],
  ['Default, except in Debug', t`Default, except in Debug`],
]);

export const effective = <Value,>({ own, inherited }: FieldState<Value>): Value | undefined =>
  own ?? inherited.at(-1)?.value;

/** A control with its label, where its value comes from, and the way back to the inherited one. */
export function FieldRow({ label, help, name, state, reset, children }: FieldRowProps) {
  const [problem, setProblem] = useState('');
  const [resets, setResets] = useState(0);
  const report = (writing: Promise<void>) => void writing.then(() => '', errorMessage).then(setProblem);
  const isSet = state.own !== undefined;
  const from = state.inherited.at(-1)?.from ?? 'Default';
  return (
    <div className="field-row" role="group" aria-label={label} data-set={isSet || undefined}>
      <div className="field-label">
        <span title={name}>{label}</span>
        {help && <p>{help}</p>}
      </div>
      <div className="field-control">
        <div key={resets} className="field-value">
          {children({ onProblem: setProblem, report })}
        </div>
        <div className="field-origin">
          <span className="truncate">{isSet ? t`Set here` : (DEFAULT_ORIGINS.get(from) ?? t`From ${from}`)}</span>
          {isSet && (
            <IconButton
              icon="discard"
              label={t`Reset ${label}`}
              onPress={() => report(reset().then(() => setResets(resets + 1)))}
            />
          )}
        </div>
        {state.overriddenBy.length > 0 && (
          <p className="field-note">{t`Overridden by ${state.overriddenBy.join('; ')}.`}</p>
        )}
        {problem && (
          <p role="alert" className="field-note error-text">
            {problem}
          </p>
        )}
      </div>
    </div>
  );
}
