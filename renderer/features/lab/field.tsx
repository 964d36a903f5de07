import { useState } from 'react';
import { t } from '../../../protocol/i18n';
import { DraftInput } from '../properties/draft-input';

interface FieldProps {
  label: string;
  /** Shown before it. */
  caption?: string;
  text: string;
  placeholder?: string;
  size?: 'short' | 'long';
  write: (text: string) => Promise<void>;
}

/** A text that is written to the sheet as it is typed, with the reason beside it if it is refused. */
export function Field({ caption, size, ...input }: FieldProps) {
  const [problem, setProblem] = useState('');
  return (
    <label className="lab-field" data-size={size}>
      {caption && <span className="muted">{caption}</span>}
      <DraftInput {...input} onProblem={setProblem} />
      {problem && (
        <span role="alert" className="error-text truncate" title={problem}>
          {problem}
        </span>
      )}
    </label>
  );
}

export function parseNumbers(text: string): number[] {
  const numbers = text
    .split(/[\s,x×]+/)
    .filter(Boolean)
    .map(Number);
  if (numbers.length === 0 || !numbers.every(Number.isFinite)) throw new Error(t`Expected numbers.`);
  return numbers;
}
