import { Fragment, useEffect, useRef } from 'react';
import { Group, Panel, Separator } from 'react-resizable-panels';
import { t } from '../../protocol/i18n';
import type { EditorGroup, Tab } from '../../protocol/session';
import { shortcutLabel } from '../shell/commands';
import { useParts } from '../shell/feature';
import { useLayout } from '../shell/layout';
import { EmptyState } from '../ui/controls';
import './editor.css';
import { fileOfTab, useEditors, useReveal } from './editors';
import { TabStrip } from './tab-strip';
import { TextPage } from './text-page';

const FIRST_STEPS = [
  [t`Go to a file`, 'Mod+P'],
  [t`Create a file`, 'Mod+N'],
  [t`Search the folder`, 'Mod+Shift+F'],
  [t`Show all commands`, 'Mod+Shift+P'],
];

function NoTabs() {
  return (
    <EmptyState icon="files" title={t`No file is open`}>
      <dl className="first-steps">
        {FIRST_STEPS.map(([step, shortcut]) => (
          <Fragment key={step}>
            <dt>{step}</dt>
            <dd>
              <kbd>{shortcutLabel(shortcut)}</kbd>
            </dd>
          </Fragment>
        ))}
      </dl>
    </EmptyState>
  );
}

function CustomPage({ tab, isActive }: { tab: Tab; isActive: boolean }) {
  const kind = useParts().tabKinds.find((candidate) => candidate.kind === tab.kind);
  const page = useRef<HTMLDivElement>(null);
  const { pending } = useReveal();
  useEffect(() => {
    if (!isActive || !pending) return;
    useReveal.setState({ pending: undefined });
    if (pending.focus && !page.current?.contains(document.activeElement)) page.current?.focus();
  }, [isActive, pending]);
  return (
    <div ref={page} className="custom-page" tabIndex={-1}>
      {kind && <kind.component argument={tab.argument} isActive={isActive} />}
    </div>
  );
}

function GroupView({ group, isActive }: { group: EditorGroup; isActive: boolean }) {
  const tab = group.tabs[group.activeIndex];
  const path = fileOfTab(tab);
  if (!tab) return <NoTabs />;
  return (
    <section
      className="editor-group"
      aria-label={t`Editor group`}
      data-active={isActive || undefined}
      onFocus={() => isActive || useEditors.setState({ activeGroupId: group.id })}
    >
      <TabStrip group={group} />
      <TextPage path={path} groupId={group.id} isActive={isActive} />
      {!path && <CustomPage key={`${tab.kind}:${tab.argument}`} tab={tab} isActive={isActive} />}
    </section>
  );
}

export function EditorArea() {
  const { groups, activeGroupId } = useEditors();
  const sizes = useLayout((layout) => layout.groupSizes);
  const ids = groups.map(({ id }) => `group-${id}`);
  return (
    <Group
      defaultLayout={Object.keys(sizes).join() === ids.join() ? sizes : undefined}
      onLayoutChanged={(groupSizes, { isUserInteraction }) => isUserInteraction && useLayout.setState({ groupSizes })}
    >
      {groups.map((group, index) => (
        <Fragment key={group.id}>
          {index > 0 && <Separator className="splitter" aria-label={t`Resize the editor groups`} />}
          <Panel id={ids[index]} minSize={100} className="region">
            <GroupView group={group} isActive={group.id === activeGroupId} />
          </Panel>
        </Fragment>
      ))}
    </Group>
  );
}
