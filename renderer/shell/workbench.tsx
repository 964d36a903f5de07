import { useEffect, type ComponentType } from 'react';
import { t } from '../../protocol/i18n';
import { EditorArea } from '../editor/editor-area';
import { baseName } from '../paths';
import { Icon, IconButton } from '../ui/controls';
import { keepFocus } from '../ui/keep-focus';
import { ModalHost } from '../ui/modal';
import { ContextMenuHost } from '../ui/context-menu';
import { Notifications } from '../ui/notifications';
import { Dock, DockTabs } from './dock';
import { PartsContext, type Parts } from './feature';
import { toggleDock, useLayout, type DockName } from './layout';
import './workbench.css';
import { workspaceFolder } from './workspace';

const renderAll = (components: ComponentType[]) => components.map((Component, index) => <Component key={index} />);

function DockToggle({ name, icon, label }: { name: DockName; icon: string; label: string }) {
  const visible = useLayout((layout) => layout[name].visible);
  return <IconButton icon={visible ? icon : `${icon}-off`} label={label} onPress={() => toggleDock(name)} />;
}

export function Workbench({ parts, isLoading }: { parts: Parts; isLoading: boolean }) {
  const contentOf = (name: DockName) => {
    if (isLoading) return <div className={`dock ${name}`} />;
    return name === 'sidePane' ? renderAll(parts.sidePanes) : <DockTabs name={name} tabs={parts[`${name}Tabs`]} />;
  };
  useEffect(() => keepFocus(), []);
  const statusItems = (side: string) =>
    renderAll(parts.statusItems.filter((item) => item.side === side).map((item) => item.component));
  return (
    <PartsContext value={parts}>
      <div className="workbench" aria-busy={isLoading}>
        <header className="toolbar">
          <span className="toolbar-project" title={workspaceFolder()}>
            <Icon name="folder-opened" />
            <span className="truncate">{baseName(workspaceFolder())}</span>
          </span>
          {renderAll(parts.toolbarItems)}
          <span className="spacer" />
          <DockToggle name="sidebar" icon="layout-sidebar-left" label={t`Toggle Sidebar`} />
          <DockToggle name="panel" icon="layout-panel" label={t`Toggle Panel`} />
          <DockToggle name="sidePane" icon="layout-sidebar-right" label={t`Toggle Side Pane`} />
        </header>
        {renderAll(parts.banners)}
        <main className="workbench-body">
          <Dock name="sidebar" edge="left" content={contentOf('sidebar')}>
            <Dock name="panel" edge="bottom" content={contentOf('panel')}>
              <Dock name="sidePane" edge="right" content={contentOf('sidePane')}>
                <EditorArea />
              </Dock>
            </Dock>
          </Dock>
        </main>
        <footer className="status-bar">
          {statusItems('left')}
          <span className="spacer" />
          {statusItems('right')}
        </footer>
      </div>
      <Notifications />
      <ContextMenuHost />
      <ModalHost />
    </PartsContext>
  );
}
