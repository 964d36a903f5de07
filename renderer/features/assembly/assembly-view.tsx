import { useState } from 'react';
import type { Assembly, SourceLine } from '../../../protocol/assembly';
import { plural, t } from '../../../protocol/i18n';
import { figure } from '../../../protocol/words';
import { baseName } from '../../paths';
import { ensureTrusted, useWorkspace } from '../../shell/workspace';
import { Banner, Button, EmptyState } from '../../ui/controls';
import { attempt } from '../../ui/notifications';
import { AssemblyToolbar } from './assembly-toolbar';
import './assembly.css';
import { ListingEditor } from './listing-editor';
import { useChoice } from './store';
import { useAssembly } from './use-assembly';

function describeSize({ listing: { instructions }, comparison }: Assembly): string {
  const size = t`${plural(instructions, '# instruction', '# instructions')}`;
  if (!comparison) return size;
  const { added, removed } = comparison;
  if (added + removed === 0) return t`${size} · no differences`;
  return t`${size}, against ${figure(comparison.instructions)} · lines +${figure(added)} −${figure(removed)}`;
}

function TrustedView({ file }: { file: string }) {
  const choice = useChoice(file);
  const { assembly, failure, isReading } = useAssembly(file, choice);
  const [origin, setOrigin] = useState<SourceLine[]>([]);
  // Half-typed text is no reason to take the listing away, but PTX cannot stand in for SASS.
  const shown = failure && assembly?.format !== choice.format ? undefined : assembly;
  const warning = failure ? t`Out of date. ${failure.message}` : shown?.comparisonFailure;
  const places = origin.map((place) => `${baseName(place.file)}:${place.line}`);
  return (
    <div className="assembly" data-stale={failure ? true : undefined}>
      <AssemblyToolbar file={file} choice={choice} assembly={assembly} />
      {shown ? (
        <>
          <ListingEditor file={file} assembly={shown} onOrigin={setOrigin} />
          {warning && <Banner icon="warning" text={warning} />}
          <div className="assembly-status">
            <span>{describeSize(shown)}</span>
            <span className="truncate">
              {isReading
                ? t`Updating…`
                : places.reduce((inner, outer) => (inner ? t`${inner}, inlined at ${outer}` : outer), '')}
            </span>
          </div>
        </>
      ) : failure ? (
        <EmptyState icon="warning" title={t`No ${choice.format.toUpperCase()} to show`}>
          <p>{failure.message}</p>
          <p>{failure.code === 'not-compiled' ? t`It appears here as soon as the text compiles.` : failure.fix}</p>
        </EmptyState>
      ) : (
        <EmptyState icon="sync" title={t`Compiling`}>
          <p>{baseName(file)}</p>
        </EmptyState>
      )}
    </div>
  );
}

export function AssemblyView({ argument }: { argument: string }) {
  const trusted = useWorkspace((workspace) => workspace.trusted);
  if (trusted) return <TrustedView file={argument} />;
  return (
    <EmptyState icon="shield" title={t`This folder is not trusted`}>
      <p>{t`PTX and SASS come from the compiler, which runs only in a folder that you trust.`}</p>
      <Button onPress={() => attempt(ensureTrusted)}>{t`Trust…`}</Button>
    </EmptyState>
  );
}
