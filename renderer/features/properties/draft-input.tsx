import { useEffect, useEffectEvent, useRef, useState, type ChangeEvent, type KeyboardEvent } from 'react';
import { t } from '../../../protocol/i18n';
import { errorMessage } from '../../ipc';
import { registerPendingEdit } from '../../shell/pending-edits';
import { notify } from '../../ui/notifications';

const WRITE_DELAY_MS = 300;

interface DraftInputProps {
  label: string;
  text: string;
  placeholder?: string;
  multiline?: boolean;
  className?: string;
  /** Throws to refuse the text. */
  write: (text: string) => Promise<void>;
  onProblem: (message: string) => void;
}

/** Writes as the user types. What was typed stays on screen until it has been written and the field is left. */
export function DraftInput({ label, text, placeholder, multiline, className = '', write, onProblem }: DraftInputProps) {
  const [draft, setDraft] = useState<string>();
  const unwritten = useRef<string>(undefined);
  const outcome = useRef(Promise.resolve(true));
  const timer = useRef<number>(undefined);
  /** What the field held before this round of typing. */
  const original = useRef(text);
  const lastProblem = useRef('');

  /** A text that is refused must not leave its own beginning in the file, as 256 would leave 25. */
  const restore = () => (text === original.current ? undefined : write(original.current).catch(() => {}));

  const flush = () => {
    const typed = unwritten.current;
    unwritten.current = undefined;
    if (typed === undefined) return outcome.current;
    outcome.current = new Promise((resolve) => resolve(write(typed)))
      .then(() => '', errorMessage)
      .then(async (problem) => {
        if (problem && !multiline) await restore();
        lastProblem.current = problem && t`${label} was not changed to "${typed}". ${problem}`;
        onProblem(problem);
        return !problem;
      });
    return outcome.current;
  };
  const flushLatest = useEffectEvent(flush);
  useEffect(() => {
    const unregister = registerPendingEdit(() => flushLatest());
    return () => {
      unregister();
      // The row that would show the problem is going too.
      void flushLatest().then((isWritten) => isWritten || notify('warning', lastProblem.current));
    };
  }, []);
  useEffect(() => {
    timer.current = window.setTimeout(() => void flushLatest(), WRITE_DELAY_MS);
    return () => clearTimeout(timer.current);
  }, [draft]);

  const finish = async () => {
    if ((await flush()) && unwritten.current === undefined) setDraft(undefined);
  };
  const props = {
    className: `text-input ${className}`,
    'aria-label': label,
    value: draft ?? text,
    placeholder,
    spellCheck: false,
    onChange({ target }: ChangeEvent<HTMLInputElement | HTMLTextAreaElement>) {
      if (draft === undefined) original.current = text;
      unwritten.current = target.value;
      setDraft(target.value);
    },
    onBlur: () => void finish(),
    onKeyDown({ key, altKey, nativeEvent }: KeyboardEvent) {
      // An input method uses both keys on its candidates.
      if (nativeEvent.isComposing) return;
      if (key === 'Enter' && !multiline && !altKey) void finish();
      if (key !== 'Escape') return;
      if (draft === undefined) return;
      [unwritten.current, outcome.current] = [undefined, Promise.resolve(restore()).then(() => true)];
      setDraft(undefined);
      onProblem('');
    },
  };
  return multiline ? <textarea rows={1} {...props} /> : <input {...props} />;
}

/** Text that is not a number is passed on as it is, so that the schema's own message names what is expected. */
export const asNumber = (text: string): number | string => (/^\s*-?\d+\s*$/.test(text) ? Number(text) : text);
