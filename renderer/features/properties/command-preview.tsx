import { useEffect, useState } from 'react';
import { t } from '../../../protocol/i18n';
import type { CommandPreview, PageAddress, PropertyPage } from '../../../protocol/project';
import { errorMessage, request } from '../../ipc';
import { useSelection } from '../../shell/selection';
import { useWorkspace } from '../../shell/workspace';
import { IconButton } from '../../ui/controls';
import { attempt } from '../../ui/notifications';

interface Shown {
  preview?: CommandPreview;
  /** The words of the preview before, so that what an edit added stands out. */
  earlier?: Set<string>;
  problem?: string;
}

const linesOf = (preview?: CommandPreview) => preview?.steps.flatMap(({ lines }) => lines) ?? [];

export function CommandPreviewPane({ address, page }: { address: PageAddress; page: PropertyPage }) {
  const selection = useSelection();
  const { trusted } = useWorkspace();
  const configuration = address.configuration ?? selection.configuration;
  const [{ preview, earlier, problem }, setShown] = useState<Shown>({});
  useEffect(() => {
    let isCurrent = true;
    const show = (next: CommandPreview) => (before: Shown) => {
      if (linesOf(before.preview).join() === linesOf(next).join()) return { ...before, preview: next };
      return {
        preview: next,
        earlier: before.preview && new Set(linesOf(before.preview).flatMap((line) => line.split(' '))),
      };
    };
    request('properties.commands', { ...address, ...selection, configuration }).then(
      (next) => isCurrent && setShown(show(next)),
      (error: unknown) => isCurrent && setShown({ problem: errorMessage(error) }),
    );
    return () => void (isCurrent = false);
  }, [address, selection, configuration, page, trusted]);

  return (
    <section className="command-preview" aria-label={t`Command line`}>
      <header title={preview && t`Run in ${preview.workingDirectory}`}>
        <span className="truncate">{t`Command line for ${configuration}`}</span>
        <IconButton
          icon="copy"
          label={t`Copy Command Line`}
          isDisabled={!preview}
          onPress={() =>
            attempt(() => navigator.clipboard.writeText([preview?.changeFolder, ...linesOf(preview)].join('\n')))
          }
        />
      </header>
      <div className="command-lines" tabIndex={0}>
        {problem && <p className="muted">{problem}</p>}
        {preview?.steps.length === 0 && <p className="muted">{t`This file is not compiled in this configuration.`}</p>}
        {linesOf(preview).map((line, index) => (
          <code key={index}>
            {line
              .split(/( )/)
              .map((word, at) =>
                word === ' ' ? (
                  word
                ) : earlier && !earlier.has(word) ? (
                  <mark key={at}>{word}</mark>
                ) : (
                  <span key={at}>{word}</span>
                ),
              )}
          </code>
        ))}
      </div>
    </section>
  );
}
