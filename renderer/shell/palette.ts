import { language, t } from '../../protocol/i18n';
import { pickFrom } from '../ui/quick-pick';
import { isEnabled, shortcutLabel } from './commands';
import type { Command } from './feature';

/** Tutorials name commands in English, and it can be typed without an input method. */
function englishOf(title: string): string | undefined {
  const messages = globalThis.warpbenchTranslation?.messages ?? {};
  const keys = Object.keys(messages).filter((key) => messages[key] === title);
  return [...new Set(keys.map((key) => key.replace(/ @\w+$/, '')))].join(' / ') || undefined;
}

export function paletteCommand(commands: Command[]): Command {
  return {
    id: 'palette.open',
    title: t`Command Palette…`,
    shortcut: ['Mod+Shift+P', 'F1'],
    menu: { name: 'View', group: 0 },
    async run() {
      const items = commands
        .filter(isEnabled)
        .map((command) => ({
          label: command.title,
          detail: englishOf(command.title),
          hint: shortcutLabel(command.shortcut),
          value: command,
        }))
        .sort((a, b) => a.label.localeCompare(b.label, language()));
      await (await pickFrom(t`Type a command`, items))?.run();
    },
  };
}
