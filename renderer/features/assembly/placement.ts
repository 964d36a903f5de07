/** Keeps a source and its assembly side by side. */
import type { SourceLine } from '../../../protocol/assembly';
import type { EditorLayout, Tab } from '../../../protocol/session';
import { isSameTab, showTab } from '../../editor/editor-layout';
import { changeEditors, TEXT_TAB, useEditors } from '../../editor/editors';
import { setDockVisible } from '../../shell/layout';
import { choose, type ViewChoice } from './store';

export const ASSEMBLY_TAB = 'assembly';

/** Shows the tab in another group that has it, or else in a neighbour, which is made if there is none. */
function showBeside(layout: EditorLayout, tab: Tab, side: 1 | -1): EditorLayout {
  const { groups, activeGroupId } = layout;
  const index = groups.findIndex(({ id }) => id === activeGroupId);
  const owner = groups.find(({ id, tabs }) => id !== activeGroupId && tabs.some((other) => isSameTab(other, tab)));
  const beside = owner ?? groups[index + side] ?? groups[index - side];
  if (beside) return showTab(layout, tab, beside.id);
  const added = { id: activeGroupId + 1, tabs: [tab], activeIndex: 0 };
  return { groups: side > 0 ? [...groups, added] : [added, ...groups], activeGroupId: added.id };
}

/** The keyboard stays in the source. */
export function openBesideSource(tab: Tab): void {
  // Three columns leave no room for an instruction's operands. The next run's picture brings the viewer back.
  if (useEditors.getState().groups.length === 1) setDockVisible('sidePane', false);
  changeEditors((layout) => ({ ...showBeside(layout, tab, 1), activeGroupId: layout.activeGroupId }));
}

export function showAssembly(file: string, change: Partial<ViewChoice> = {}): void {
  choose(file, change);
  openBesideSource({ kind: ASSEMBLY_TAB, argument: file });
}

export function showSource({ file, line }: SourceLine): void {
  const tab = { kind: TEXT_TAB, argument: file };
  changeEditors((layout) => showBeside(layout, tab, -1), { place: { line }, focus: true });
}
