import { t } from '../../../protocol/i18n';
import { Badge, EmptyState } from '../../ui/controls';
import { useBuild } from '../build/store';
import './libraries.css';

const MAX_ROWS = 500;

export function ExportCount() {
  const total = useBuild((state) => state.result?.library?.exports.length);
  return total ? <Badge>{total}</Badge> : null;
}

export function LibraryPane() {
  const { library, output } = useBuild((state) => state.result) ?? {};
  if (!library) {
    return (
      <EmptyState icon="library" title={t`No library has been built`}>
        <p>{t`Set Kind to sharedLibrary or staticLibrary in the project's properties, and build.`}</p>
      </EmptyState>
    );
  }
  const { exports, dependencies, isStatic } = library;
  return (
    <div className="library-pane">
      <code className="library-output">{output}</code>
      <section aria-label={t`Exports`}>
        <h3>{t`Exports`}</h3>
        {exports.length === 0 && <p className="muted">{t`Nothing. Mark functions with the export header's macro.`}</p>}
        <ul>
          {exports.slice(0, MAX_ROWS).map(({ name, symbol }) => (
            <li key={symbol}>
              <code>{name}</code> {name !== symbol && <span className="muted">{t`C++ only, as ${symbol}`}</span>}
            </li>
          ))}
        </ul>
        {exports.length > MAX_ROWS && (
          <p className="muted">{t`And ${exports.length - MAX_ROWS} more. warpbench build --json lists all.`}</p>
        )}
      </section>
      <section aria-label={t`Dependencies`}>
        <h3>{isStatic ? t`Link it with` : t`Needs when it is loaded`}</h3>
        <ul>
          {(isStatic ? [dependencies.join(' ')] : dependencies).map((name) => (
            <li key={name}>
              <code>{name}</code>
            </li>
          ))}
        </ul>
      </section>
    </div>
  );
}
