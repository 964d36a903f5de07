import { useState } from 'react';
import type { Coordinates, CudaThread } from '../../../protocol/debug';
import { t } from '../../../protocol/i18n';

/** "3", "3, 1" or "(3, 1, 0)". */
function parseCoordinates(text: string): Coordinates | undefined {
  const numbers = /^\(?\s*(\d{1,9}(?:[\s,]+\d{1,9}){0,2})\s*\)?$/.exec(text.trim())?.[1]?.split(/[\s,]+/);
  const [x = 0, y = 0, z = 0] = numbers?.map(Number) ?? [];
  return numbers && [x, y, z];
}

/** Two fields for a block and a thread. `chosen` is undefined unless both are valid. */
export function useThreadFields(initial: CudaThread | undefined, autoFocus: boolean) {
  const [texts, setTexts] = useState({
    block: initial?.block.join(', ') ?? '',
    thread: initial?.thread.join(', ') ?? '',
  });
  const [block, thread] = [parseCoordinates(texts.block || '0'), parseCoordinates(texts.thread || '0')];
  const field = (name: 'block' | 'thread', label: string, isValid: unknown) => (
    <label>
      {label}
      <input
        className="text-input"
        placeholder="x, y, z"
        autoFocus={autoFocus && name === 'block'}
        aria-invalid={!isValid}
        value={texts[name]}
        onFocus={({ target }) => target.select()}
        onChange={({ target }) => setTexts({ ...texts, [name]: target.value })}
      />
    </label>
  );
  const fields = (
    <>
      <div className="debug-thread-fields">
        {field('block', t`Block`, block)}
        {field('thread', t`Thread`, thread)}
      </div>
      {!(block && thread) && (
        <p role="alert" className="error-text">{t`Give one to three whole numbers, such as 3, 1.`}</p>
      )}
    </>
  );
  return { fields, chosen: block && thread && { block, thread }, isEmpty: !texts.block && !texts.thread };
}
