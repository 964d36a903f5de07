import { useRef } from 'react';
import { Menu, MenuItem, MenuSection, Popover } from 'react-aria-components';
import { flushSync } from 'react-dom';
import { create } from 'zustand';
import { t } from '../../protocol/i18n';
import { attempt } from './notifications';

export interface MenuAction {
  title: string;
  hint?: string;
  run: () => unknown;
}

interface OpenMenu {
  left: number;
  top: number;
  sections: MenuAction[][];
  focused: Element | null;
}

const useContextMenu = create<{ menu?: OpenMenu }>(() => ({}));

export function showContextMenu(at: { clientX: number; clientY: number }, sections: MenuAction[][]): void {
  const shown = sections.filter((section) => section.length > 0);
  useContextMenu.setState({
    menu: { left: at.clientX, top: at.clientY, sections: shown, focused: document.activeElement },
  });
}

export function ContextMenuHost() {
  const { menu } = useContextMenu();
  const anchor = useRef<HTMLDivElement>(null);
  if (!menu) return null;
  const close = () => {
    flushSync(() => useContextMenu.setState({ menu: undefined }));
    if (menu.focused instanceof HTMLElement) menu.focused.focus();
  };
  const choose = (action: MenuAction) => {
    close();
    attempt(action.run);
  };
  return (
    <>
      <div ref={anchor} style={{ position: 'fixed', left: menu.left, top: menu.top }} />
      <Popover
        className="popup"
        aria-label={t`Actions`}
        triggerRef={anchor}
        placement="bottom start"
        offset={2}
        isOpen
        onOpenChange={close}
      >
        <Menu className="menu" aria-label={t`Actions`} autoFocus shouldFocusWrap>
          {menu.sections.map((section, index) => (
            <MenuSection key={index} className="menu-section">
              {section.map((action) => (
                <MenuItem
                  key={action.title}
                  className="menu-item"
                  textValue={action.title}
                  onAction={() => choose(action)}
                >
                  {action.title}
                  <span className="muted">{action.hint}</span>
                </MenuItem>
              ))}
            </MenuSection>
          ))}
        </Menu>
      </Popover>
    </>
  );
}
