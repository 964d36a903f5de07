import { useEffect, useRef, type DragEvent, type KeyboardEvent, type MouseEvent } from 'react';
import { t } from '../../protocol/i18n';
import type { EditorGroup, Tab } from '../../protocol/session';
import { baseName, parentPath } from '../paths';
import { useParts } from '../shell/feature';
import { showContextMenu } from '../ui/context-menu';
import { Icon, IconButton } from '../ui/controls';
import { FileIcon } from '../ui/file-icon';
import { attempt } from '../ui/notifications';
import { useDocumentState } from './documents';
import { isSameTab, moveTab, showTab, splitGroup } from './editor-layout';
import { changeEditors, fileOfTab } from './editors';
import { closeTabs } from './saving';

const DRAG_TYPE = 'application/x-warpbench-tab';

/** The handlers that let a dragged tab land at `index` in the group. */
function dropTarget(groupId: number, index: number) {
  return {
    onDragOver: (event: DragEvent) => event.dataTransfer.types.includes(DRAG_TYPE) && event.preventDefault(),
    onDrop(event: DragEvent) {
      event.stopPropagation();
      const dragged = JSON.parse(event.dataTransfer.getData(DRAG_TYPE)) as { tab: Tab; groupId: number };
      changeEditors((layout) => moveTab(layout, dragged.tab, dragged.groupId, groupId, index));
    },
  };
}

function EditorTab({ group, tab, index }: { group: EditorGroup; tab: Tab; index: number }) {
  const { tabKinds } = useParts();
  const kind = tabKinds.find((candidate) => candidate.kind === tab.kind);
  const path = fileOfTab(tab);
  const state = useDocumentState(path);
  const selected = index === group.activeIndex;
  const element = useRef<HTMLDivElement>(null);
  useEffect(() => {
    const strip = element.current?.parentElement;
    if (!selected || !strip) return;
    if (strip.contains(document.activeElement)) element.current?.focus();
    // Called once at the start, and again when a split or a dock narrows the strip, or features bring their tabs.
    const observer = new ResizeObserver(() => element.current?.scrollIntoView({ block: 'nearest', inline: 'nearest' }));
    observer.observe(strip);
    return () => observer.disconnect();
  }, [selected, tabKinds]);
  // Its feature has not loaded yet.
  if (!path && !kind) return null;

  const title = kind?.title(tab.argument) ?? baseName(tab.argument);
  const hasNamesake =
    path && group.tabs.some((other) => other !== tab && fileOfTab(other) && baseName(other.argument) === title);
  const closeWhere = (test: (other: Tab) => boolean) => closeTabs((other, { id }) => id === group.id && test(other));
  const close = () => attempt(() => closeWhere((other) => isSameTab(other, tab)));
  const onContextMenu = (event: MouseEvent) =>
    showContextMenu(event, [
      [
        { title: t`Close`, run: close },
        { title: t`Close Others`, run: () => closeWhere((other) => !isSameTab(other, tab)) },
        { title: t`Close All`, run: () => closeWhere(() => true) },
      ],
      [{ title: t`Split Right`, run: () => changeEditors((layout) => splitGroup(showTab(layout, tab, group.id))) }],
      path ? [{ title: t`Copy Path`, run: () => navigator.clipboard.writeText(path) }] : [],
    ]);
  return (
    <div
      ref={element}
      role="tab"
      className="editor-tab"
      aria-label={state?.dirty ? t`${title}, unsaved` : title}
      aria-selected={selected}
      data-dirty={state?.dirty || undefined}
      data-deleted={state?.disk === 'deleted' || undefined}
      tabIndex={selected ? 0 : -1}
      title={path}
      draggable
      onDragStart={(event) => event.dataTransfer.setData(DRAG_TYPE, JSON.stringify({ tab, groupId: group.id }))}
      {...dropTarget(group.id, index)}
      onClick={() => changeEditors((layout) => showTab(layout, tab, group.id))}
      // On Linux the middle button would go on to paste the last selection into the editor that gets the focus.
      onMouseUp={(event) => event.button === 1 && event.preventDefault()}
      onAuxClick={(event) => event.button === 1 && close()}
      onContextMenu={onContextMenu}
    >
      {kind ? <Icon name={kind.icon} /> : <FileIcon path={tab.argument} />}
      <span className="truncate editor-tab-title">{title}</span>
      {hasNamesake && <span className="truncate editor-tab-folder">{baseName(parentPath(path))}</span>}
      {/* For the mouse only: a tab may hold no other control, and the keyboard has Close Tab. */}
      <span
        className="icon-button editor-tab-close"
        title={t`Close`}
        aria-hidden
        onClick={(event) => {
          event.stopPropagation();
          close();
        }}
      >
        <Icon name="close" />
      </span>
    </div>
  );
}

export function TabStrip({ group }: { group: EditorGroup }) {
  const onKeyDown = (event: KeyboardEvent) => {
    const step = { ArrowLeft: -1, ArrowRight: 1, Enter: 0 }[event.key];
    const tab = step === undefined ? undefined : group.tabs[group.activeIndex + step];
    if (!tab) return;
    event.preventDefault();
    changeEditors((layout) => showTab(layout, tab, group.id), { focus: step === 0 });
  };
  return (
    <div className="tab-strip">
      <div
        role="tablist"
        aria-label={t`Open editors`}
        className="editor-tabs"
        onKeyDown={onKeyDown}
        onWheel={(event) => event.currentTarget.scrollBy(event.deltaY, 0)}
        {...dropTarget(group.id, group.tabs.length)}
      >
        {group.tabs.map((tab, index) => (
          <EditorTab key={`${tab.kind}:${tab.argument}`} group={group} tab={tab} index={index} />
        ))}
      </div>
      <IconButton
        icon="split-horizontal"
        label={t`Split Editor`}
        onPress={() => changeEditors((layout) => splitGroup({ ...layout, activeGroupId: group.id }))}
      />
    </div>
  );
}
