import type { CSSProperties } from 'react';
import { create } from 'zustand';
import { t } from '../../protocol/i18n';
import { errorMessage } from '../ipc';
import { Icon, IconButton } from './controls';
import './overlays.css';

export type Severity = 'info' | 'warning' | 'error';

interface Notice {
  severity: Severity;
  message: string;
}

const MAX_SHOWN = 4;
const INFO_LIFETIME_MS = 6000;

const useNotices = create<{ notices: Notice[] }>(() => ({ notices: [] }));

function dismiss(notice: Notice): void {
  useNotices.setState(({ notices }) => ({ notices: notices.filter((other) => other !== notice) }));
}

/** Information goes away by itself; warnings and errors wait to be dismissed. */
export function notify(severity: Severity, message: string): void {
  const notice = { severity, message };
  useNotices.setState(({ notices }) => ({
    notices: [...notices.filter((other) => other.message !== message), notice].slice(-MAX_SHOWN),
  }));
  if (severity === 'info') setTimeout(() => dismiss(notice), INFO_LIFETIME_MS);
}

/** Starts an action for the user, and tells them if it fails. */
export function attempt(action: () => unknown): void {
  new Promise((resolve) => resolve(action())).catch((error: unknown) => notify('error', errorMessage(error)));
}

export function Notifications() {
  const { notices } = useNotices();
  return (
    <div className="notifications">
      {notices.map((notice) => (
        <div
          key={notice.message}
          role="alert"
          className="popup notification"
          style={{ '--severity': `var(--${notice.severity})` } as CSSProperties}
        >
          <Icon name={notice.severity} />
          <p>{notice.message}</p>
          <IconButton icon="close" label={t`Dismiss`} onPress={() => dismiss(notice)} />
        </div>
      ))}
    </div>
  );
}
