import { FitAddon } from '@xterm/addon-fit';
import { Terminal, type ITheme } from '@xterm/xterm';
import '@xterm/xterm/css/xterm.css';
import { useEffect, useRef } from 'react';
import { t } from '../../../protocol/i18n';
import type { TerminalName } from '../../../protocol/terminal';
import { openFile } from '../../editor/editors';
import { onEvent, request } from '../../ipc';
import { themeToken, useTheme } from '../../shell/theme';
import { showContextMenu } from '../../ui/context-menu';
import './terminal.css';

const COLORS = {
  background: '--surface',
  foreground: '--text',
  cursor: '--accent',
  selectionBackground: '--editor-selection',
  scrollbarSliderBackground: '--selected',
  red: '--error',
  green: '--success',
  yellow: '--warning',
  blue: '--info',
  magenta: '--syntax-directive',
  cyan: '--syntax-type',
} satisfies ITheme;

const currentTheme = (): ITheme =>
  Object.fromEntries(Object.entries(COLORS).map(([name, token]) => [name, themeToken(token)]));

Terminal.strings.promptLabel = t`Terminal input. F6 moves to the next pane.`;

const terminals = new Map<TerminalName, Terminal>();

export const focusTerminal = (name: TerminalName): void => terminals.get(name)?.focus();

/** The build prints locations as `file:///path#line:column` links. */
function openLink(address: string): void {
  const url = URL.parse(address);
  if (url?.protocol !== 'file:') return;
  const path = decodeURIComponent(url.pathname).replace(/^\/([a-z]:.*)/i, (_, drive: string) =>
    drive.replaceAll('/', '\\'),
  );
  const [line, column] = url.hash.slice(1).split(':').map(Number);
  openFile(path, line ? { line, column } : undefined);
}

const copy = (terminal: Terminal) => navigator.clipboard.writeText(terminal.getSelection());

function paste(terminal: Terminal): Promise<void> {
  terminal.focus();
  return request('window.edit', 'paste');
}

function createTerminal(name: TerminalName): Terminal {
  const terminal = new Terminal({
    fontFamily: themeToken('--font-code'),
    fontSize: 12,
    lineHeight: 1.2,
    scrollback: 10_000,
    // Otherwise every broken escape in binary output is written to the console.
    logLevel: 'off',
    minimumContrastRatio: 4.5,
    cursorInactiveStyle: name === 'build' ? 'none' : 'outline',
    theme: currentTheme(),
    linkHandler: { allowNonHttpProtocols: true, activate: (_event, address) => openLink(address) },
  });
  const ignoreFailure = () => {};
  terminal.onData((text) => void request('terminal.input', { name, text }).catch(ignoreFailure));
  terminal.onResize(
    ({ cols, rows }) => void request('terminal.resize', { name, columns: cols, rows }).catch(ignoreFailure),
  );
  // Ctrl+C copies when there is a selection, and otherwise interrupts.
  terminal.attachCustomKeyEventHandler((event) => {
    const isCopy = event.ctrlKey && event.code === 'KeyC' && (event.shiftKey || terminal.hasSelection());
    if (isCopy && event.type === 'keydown') void copy(terminal).then(() => terminal.clearSelection());
    // Shift+F10 opens the menu, and a build has no use for Tab.
    const isForPage = (event.shiftKey && event.key === 'F10') || (name === 'build' && event.key === 'Tab');
    return !isCopy && !isForPage && !(event.ctrlKey && event.code === 'KeyV');
  });
  return terminal;
}

/** xterm, joined to the process that the main process runs under this name. */
export function TerminalView({ name }: { name: TerminalName }) {
  const host = useRef<HTMLDivElement>(null);
  useEffect(() => {
    const element = host.current;
    if (!element) return;
    const terminal = createTerminal(name);
    const fit = new FitAddon();
    terminal.loadAddon(fit);
    terminal.open(element);
    terminals.set(name, terminal);
    // A hidden panel has no height, and fitting to that would push the text out of view.
    const observer = new ResizeObserver(() => element.clientHeight > 20 && fit.fit());
    observer.observe(element);
    const subscriptions = [
      useTheme.subscribe(() => (terminal.options.theme = currentTheme())),
      onEvent('terminal.output', ({ name: target, text }) => {
        if (target !== name) return;
        terminal.write(
          text,
          () => void request('terminal.acknowledge', { name, characters: text.length }).catch(() => {}),
        );
      }),
    ];
    return () => {
      for (const unsubscribe of subscriptions) unsubscribe();
      observer.disconnect();
      terminals.delete(name);
      terminal.dispose();
    };
  }, [name]);
  return (
    <div
      ref={host}
      className="terminal-view"
      data-terminal={name}
      onContextMenu={(event) => {
        const terminal = terminals.get(name);
        if (!terminal) return;
        showContextMenu(event, [
          [
            { title: t`Copy`, run: () => copy(terminal) },
            { title: t`Paste`, run: () => paste(terminal) },
            { title: t`Select All`, run: () => terminal.selectAll() },
          ],
          [{ title: t`Clear`, run: () => terminal.clear() }],
        ]);
      }}
    />
  );
}
