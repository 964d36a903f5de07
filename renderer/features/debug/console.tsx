import { useEffect, useRef, useState, type KeyboardEvent } from 'react';
import { clamp } from '../../../protocol/clamp';
import { t } from '../../../protocol/i18n';
import { errorMessage, request } from '../../ipc';
import { currentLevel, useDebug } from './store';

const MAX_ENTRIES = 200;

interface Entry {
  command: string;
  answer: string;
  failed: boolean;
}

export function DebugConsole() {
  const phase = useDebug((state) => state.phase);
  const [entries, setEntries] = useState<Entry[]>([]);
  const [recalled, setRecalled] = useState(0);
  const log = useRef<HTMLDivElement>(null);
  useEffect(() => {
    if (entries.length > 0) log.current?.scrollTo(0, log.current.scrollHeight);
  }, [entries]);

  const run = async (command: string) => {
    const entry = await request('debug.console', { level: currentLevel(), command }).then(
      (answer) => ({ command, answer, failed: false }),
      (error: unknown) => ({ command, answer: errorMessage(error), failed: true }),
    );
    setEntries((earlier) => [...earlier, entry].slice(-MAX_ENTRIES));
  };
  const onKeyDown = ({ key, currentTarget: input, nativeEvent }: KeyboardEvent<HTMLInputElement>) => {
    if (nativeEvent.isComposing || !['Enter', 'ArrowUp', 'ArrowDown'].includes(key)) return;
    nativeEvent.preventDefault();
    if (key === 'Enter' && input.value.trim()) void run(input.value);
    const back = key === 'Enter' ? 0 : clamp(recalled + (key === 'ArrowUp' ? 1 : -1), 0, entries.length);
    setRecalled(back);
    input.value = entries[entries.length - back]?.command ?? '';
  };
  return (
    <div className="debug-console">
      <div ref={log} role="log" aria-label={t`Debugger's answers`} tabIndex={0}>
        {entries.length === 0 && (
          <p className="muted">{t`While the program is paused, type a gdb command here, such as: print *data@8`}</p>
        )}
        {entries.map(({ command, answer, failed }, index) => (
          <div key={index}>
            <pre className="muted">{`(gdb) ${command}`}</pre>
            <pre className={failed ? 'error-text' : undefined}>{answer}</pre>
          </div>
        ))}
      </div>
      <input
        className="text-input"
        aria-label={t`gdb command`}
        placeholder={phase === 'paused' ? t`Type a gdb command` : t`Commands work while the program is paused`}
        spellCheck={false}
        onKeyDown={onKeyDown}
      />
    </div>
  );
}
