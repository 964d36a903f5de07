import { onEvent, request } from '../ipc';
import { isModalOpen } from '../ui/modal';
import { attempt } from '../ui/notifications';
import type { Command } from './feature';
import { belongsToTerminal, formatShortcut, matchesShortcut } from './shortcuts';
import { useWorkspace } from './workspace';

const MENU_REFRESH_MS = 200;

const isMac = () => useWorkspace.getState().platform === 'darwin';
const shortcutsOf = (command: Command) => [command.shortcut ?? []].flat();

export const isEnabled = (command: Command): boolean => command.enabled?.() ?? true;

/** The shortcut as this system writes it. */
export function shortcutLabel(shortcut: Command['shortcut']): string | undefined {
  const [first] = [shortcut ?? []].flat();
  return first && formatShortcut(first, isMac());
}

/** A command's `enabled` may depend on any state and announces nothing, so it is polled. */
function greyOutDisabled(commands: Command[]): void {
  let sent: string | undefined;
  setInterval(() => {
    const disabled = commands.filter((command) => !isEnabled(command)).map(({ id }) => id);
    if (disabled.join() !== sent) request('window.setDisabledCommands', disabled).catch(console.warn);
    sent = disabled.join();
  }, MENU_REFRESH_MS);
  // All windows share the menu.
  window.addEventListener('focus', () => (sent = undefined));
}

/** Collects the keys that the editor has no use for, while there are no commands. Returns the function that ends this. */
export function holdShortcuts(): () => KeyboardEvent[] {
  const held: KeyboardEvent[] = [];
  const hold = (event: KeyboardEvent) => {
    if (!event.defaultPrevented && !event.repeat) held.push(event);
  };
  window.addEventListener('keydown', hold);
  return () => {
    window.removeEventListener('keydown', hold);
    return held;
  };
}

/** Connects the commands to the keyboard and the native menu, and runs those of keys that were pressed before. */
export function installCommands(commands: Command[], earlierKeys: KeyboardEvent[]): void {
  const onKeyDown = (event: KeyboardEvent) => {
    const isTyping = event.key.length === 1 && !event.ctrlKey && !event.metaKey && !event.altKey;
    if (isTyping || event.isComposing || isModalOpen()) return;
    if (event.target instanceof Element && event.target.closest('.xterm') && belongsToTerminal(event)) return;
    const isPressed = (command: Command) => shortcutsOf(command).some((keys) => matchesShortcut(keys, event, isMac()));
    const command =
      commands.find(({ borrows }) => borrows && matchesShortcut(borrows.shortcut, event, isMac()) && borrows.when()) ??
      commands.find((candidate) => !candidate.nativeShortcut && isPressed(candidate) && isEnabled(candidate));
    if (!command) return;
    event.preventDefault();
    event.stopPropagation();
    attempt(command.run);
  };
  // In the capture phase, ahead of Monaco and xterm.
  window.addEventListener('keydown', onKeyDown, true);
  earlierKeys.forEach(onKeyDown);

  onEvent('window.command', ({ commandId }) => {
    const command = commands.find(({ id }) => id === commandId);
    if (command && isEnabled(command) && (command.nativeShortcut || !isModalOpen())) attempt(command.run);
  });
  const items = commands.flatMap((command) => {
    const { id: commandId, title, menu } = command;
    return menu ? [{ commandId, title, shortcut: shortcutsOf(command)[0], menu: menu.name, group: menu.group }] : [];
  });
  attempt(() => request('window.setMenu', items));
  greyOutDisabled(commands.filter(({ menu }) => menu));
}
