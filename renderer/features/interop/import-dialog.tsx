import { useState } from 'react';
import { Dialog, Heading } from 'react-aria-components';
import type { Diagnostic } from '../../../protocol/diagnostic';
import { t } from '../../../protocol/i18n';
import { IMPORT_SECTIONS, type ImportResult } from '../../../protocol/interop';
import { request } from '../../ipc';
import { baseName, parentPath, relativePath } from '../../paths';
import { Badge, Button, Icon } from '../../ui/controls';
import { attempt } from '../../ui/notifications';
import { rich } from '../../ui/rich';
import './interop.css';

const ICONS: Record<string, string> = {
  'import-attention': 'warning',
  'import-changed': 'arrow-swap',
  'import-dropped': 'dash',
};

function Entry({ entry: { file, line, code, message, fix } }: { entry: Diagnostic }) {
  return (
    <li>
      <Icon name={ICONS[code] ?? 'info'} />
      <span>
        {message}
        {fix && <div className="muted">{fix}</div>}
      </span>
      <span className="import-place" title={file}>
        {baseName(file)}
        {line !== null && `:${line}`}
      </span>
    </li>
  );
}

interface ImportDialogProps {
  file: string;
  preview: ImportResult;
  close: (choice?: { sdk: string | undefined }) => void;
}

/** The report, before anything is written. */
export function ImportDialog({ file, preview, close }: ImportDialogProps) {
  const [{ result, sdk }, setState] = useState<{ result: ImportResult; sdk?: string }>({ result: preview });
  const near = (other: string) => relativePath(parentPath(file), other);
  const isImported = result.files.some((one) => one.file === result.output && one.exists);
  const locateSdk = async () => {
    const chosen = await request('import.chooseSdk');
    if (chosen) setState({ sdk: chosen, result: await request('import.preview', { file, sdk: chosen }) });
  };
  return (
    <Dialog className="popup dialog import-dialog">
      <Heading slot="title">{t`Import ${baseName(file)}`}</Heading>
      {isImported ? (
        <p role="alert" className="error-text">
          {t`${near(result.output)} already exists, and an import replaces nothing. Rename or delete it to import again.`}
        </p>
      ) : (
        <p className="muted">{t`Nothing is run, and your Visual Studio files stay as they are.`}</p>
      )}
      <div className="import-report" role="region" aria-label={t`Report`} tabIndex={0}>
        <details open>
          <summary>{rich`Files ${<Badge>{result.files.length}</Badge>}`}</summary>
          <ul>
            {result.files.map(({ file: written, source, exists }) => (
              <li key={written}>
                <Icon name={exists ? 'file' : 'new-file'} />
                <span>
                  {near(written)} {exists && <span className="muted">{t`is already there, and is kept`}</span>}
                </span>
                <span className="import-place">{baseName(source)}</span>
              </li>
            ))}
          </ul>
        </details>
        {Object.entries(IMPORT_SECTIONS).map(([code, title]) => {
          const entries = result.diagnostics.filter((entry) => entry.code === code);
          return (
            entries.length > 0 && (
              <details key={code} open>
                <summary>
                  {title} <Badge>{entries.length}</Badge>
                </summary>
                <ul aria-label={title}>
                  {entries.map((entry) => (
                    <Entry key={`${entry.file}\n${entry.message}`} entry={entry} />
                  ))}
                </ul>
              </details>
            )
          );
        })}
      </div>
      <div className="dialog-buttons">
        <Button primary autoFocus isDisabled={isImported} onPress={() => close({ sdk })}>{t`Import`}</Button>
        {result.needsSdk && <Button onPress={() => attempt(locateSdk)}>{t`Locate SDK…`}</Button>}
        <Button onPress={() => close()}>{t`Cancel`}</Button>
      </div>
    </Dialog>
  );
}
