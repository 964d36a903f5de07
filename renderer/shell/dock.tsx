import { useEffect, useRef, useState, type ReactNode } from 'react';
import { Tab, TabList, TabPanel, Tabs } from 'react-aria-components';
import { Group, Panel, Separator, usePanelRef } from 'react-resizable-panels';
import { t } from '../../protocol/i18n';
import { IconButton } from '../ui/controls';
import type { DockTab } from './feature';
import { setDockVisible, updateDock, useLayout, type DockName } from './layout';

const HANDLE_LABELS: Record<DockName, string> = {
  sidebar: t`Resize the sidebar`,
  panel: t`Resize the panel`,
  sidePane: t`Resize the side pane`,
};

interface DockProps {
  name: DockName;
  edge: 'left' | 'right' | 'bottom';
  content: ReactNode;
  children: ReactNode;
}

/** Puts a resizable, hideable region along one edge of its children. Hidden content stays mounted. */
export function Dock({ name, edge, content, children }: DockProps) {
  const { visible, sizePixels } = useLayout((layout) => layout[name]);
  const panel = usePanelRef();
  const [firstSize] = useState(visible ? sizePixels : 0);
  useEffect(() => {
    if (visible) panel.current?.resize(sizePixels);
    else panel.current?.collapse();
  }, [panel, visible, sizePixels]);

  const remember = () => {
    const sizePixels = panel.current?.getSize().inPixels ?? 0;
    updateDock(name, panel.current?.isCollapsed() ? { visible: false } : { visible: true, sizePixels });
  };
  const pieces = [
    <Panel key="rest" minSize={120} className="region">
      {children}
    </Panel>,
    <Separator key="handle" className="splitter" aria-label={HANDLE_LABELS[name]} />,
    <Panel
      key="dock"
      id={name}
      panelRef={panel}
      className="region"
      inert={!visible}
      collapsible
      defaultSize={firstSize}
      minSize={edge === 'bottom' ? 90 : 180}
      groupResizeBehavior="preserve-pixel-size"
    >
      {content}
    </Panel>,
  ];
  return (
    <Group
      orientation={edge === 'bottom' ? 'vertical' : 'horizontal'}
      onLayoutChanged={(_, { isUserInteraction }) => isUserInteraction && requestAnimationFrame(remember)}
    >
      {edge === 'left' ? pieces.reverse() : pieces}
    </Group>
  );
}

/** Hidden pages are first drawn after this long, or once another page is chosen, so that the editor comes first. */
const HIDDEN_PAGES_MS = 500;

export function DockTabs({ name, tabs }: { name: 'sidebar' | 'panel'; tabs: DockTab[] }) {
  const key = `${name}Tab` as const;
  const wanted = useLayout((layout) => layout[key]);
  const selected = tabs.find(({ id }) => id === wanted) ?? tabs[0];
  const list = useRef<HTMLDivElement>(null);
  const selectedId = selected?.id;
  const [onlyPage, setOnlyPage] = useState(selectedId);
  if (onlyPage !== undefined && onlyPage !== selectedId) setOnlyPage(undefined);
  useEffect(() => {
    const timer = setTimeout(() => setOnlyPage(undefined), HIDDEN_PAGES_MS);
    return () => clearTimeout(timer);
  }, []);
  useEffect(() => {
    const observer = new ResizeObserver(() =>
      list.current
        ?.querySelector(`[data-key="${selectedId}"]`)
        ?.scrollIntoView({ block: 'nearest', inline: 'nearest' }),
    );
    if (list.current) observer.observe(list.current);
    return () => observer.disconnect();
  }, [selectedId]);
  return (
    <Tabs
      className={`dock ${name}`}
      selectedKey={selected?.id}
      onSelectionChange={(id) => useLayout.setState({ [key]: id })}
    >
      <div className="dock-header" onWheel={({ deltaY }) => list.current?.scrollBy(deltaY, 0)}>
        <TabList ref={list} aria-label={name === 'panel' ? t`Panel` : t`Sidebar`} className="dock-tabs">
          {tabs.map((tab) => (
            <Tab key={tab.id} id={tab.id} className="dock-tab">
              {tab.title}
              {tab.badge && <tab.badge />}
            </Tab>
          ))}
        </TabList>
        {selected?.actions && <selected.actions />}
        {name === 'panel' && (
          <IconButton icon="close" label={t`Hide Panel`} onPress={() => setDockVisible(name, false)} />
        )}
      </div>
      <div className="dock-pages">
        {tabs.map((tab) => (
          <TabPanel key={tab.id} id={tab.id} className="dock-page" shouldForceMount>
            {(onlyPage ?? tab.id) === tab.id && <tab.component />}
          </TabPanel>
        ))}
      </div>
    </Tabs>
  );
}
