import { useState, type ReactNode } from 'react';
import { ELEMENT_TYPES } from '../../../protocol/frame';
import type { RawLayout } from '../../../protocol/frame-files';
import { t } from '../../../protocol/i18n';
import { Button } from '../../ui/controls';
import { attempt } from '../../ui/notifications';
import { Select } from '../../ui/select';
import { viewFile } from './files';
import { judgeLayout, NUMBER_FIELDS, type Holder } from './raw-layout';
import { changeStream, closeStreams } from './store';
import type { LayoutQuestion, Stream } from './streams';

interface LayoutFormProps {
  holder: Holder;
  bytes: number;
  initial: RawLayout;
  /** Something among the children is not valid yet. */
  isIncomplete?: boolean;
  onView: (layout: RawLayout) => unknown;
  onCancel: () => void;
  /** Above the fields. */
  children: ReactNode;
}

/** Asks for the type and shape of bytes that do not say. */
export function LayoutForm({ holder, bytes, initial, isIncomplete, onView, onCancel, children }: LayoutFormProps) {
  const [layout, setLayout] = useState(initial);
  const { fits, text } = judgeLayout(layout, bytes, holder);
  const canView = fits && !isIncomplete;
  return (
    <form
      className="raw-layout-form"
      aria-label={t`Raw layout`}
      onSubmit={(event) => {
        event.preventDefault();
        if (canView) attempt(() => onView({ ...layout }));
      }}
    >
      {children}
      <div className="raw-layout">
        {Object.entries(NUMBER_FIELDS).map(([field, label]) => (
          <label key={field}>
            {label}
            <input
              className="text-input"
              inputMode="numeric"
              autoFocus={field === 'width'}
              placeholder={field === 'pitchBytes' ? t`No padding` : '0'}
              defaultValue={initial[field as keyof typeof NUMBER_FIELDS] || ''}
              onFocus={({ target }) => target.select()}
              onChange={({ target }) => setLayout({ ...layout, [field]: Number(target.value) })}
            />
          </label>
        ))}
        <div>
          {t`Type`}
          <Select
            label={t`Type`}
            value={layout.type}
            options={ELEMENT_TYPES.map((value) => ({ value }))}
            onChange={(type) => setLayout({ ...layout, type })}
          />
        </div>
        <div>
          {t`Byte order`}
          <Select
            label={t`Byte order`}
            value={layout.isBigEndian ? t`Big-endian` : t`Little-endian`}
            options={[{ value: t`Little-endian` }, { value: t`Big-endian` }]}
            onChange={(order) => setLayout({ ...layout, isBigEndian: order === 'Big-endian' })}
          />
        </div>
      </div>
      <p role="status" className={fits ? 'muted' : 'error-text'}>
        {text}
      </p>
      <div className="dialog-buttons">
        <Button primary type="submit" isDisabled={!canView}>{t`View`}</Button>
        <Button onPress={onCancel}>{t`Cancel`}</Button>
      </div>
    </form>
  );
}

export function RawLayoutForm({ stream, question }: { stream: Stream; question: LayoutQuestion }) {
  const cancel = () =>
    stream.shots.length > 0 || stream.problem
      ? changeStream({ question: undefined })
      : closeStreams(({ key }) => key === stream.key);
  return (
    <LayoutForm
      holder="file"
      bytes={question.fileBytes}
      initial={question.initial}
      onView={(layout) => viewFile(stream.name, layout)}
      onCancel={cancel}
    >
      <strong>{t`How is this file laid out?`}</strong>
    </LayoutForm>
  );
}
