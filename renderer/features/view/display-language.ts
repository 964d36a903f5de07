import { t } from '../../../protocol/i18n';
import type { LanguagePreference } from '../../../protocol/window';
import { request } from '../../ipc';
import { ask } from '../../ui/dialogs';
import { pickFrom } from '../../ui/quick-pick';

export async function chooseDisplayLanguage(): Promise<void> {
  // Each is named in itself, for whoever cannot read the present one.
  const chosen = await pickFrom<LanguagePreference>(t`Choose the display language`, [
    { label: t`Same as the system`, detail: 'system', value: 'system' },
    { label: 'English', detail: 'en', value: 'en' },
    { label: '简体中文', detail: 'zh-CN', value: 'zh-CN' },
  ]);
  if (!chosen) return;
  await request('window.setLanguage', chosen);
  const answer = await ask({
    title: t`The language changes when Warpbench next starts`,
    message: t`Open tabs and unsaved edits will be restored.`,
    choices: { quit: t`Quit Now` },
    dismissal: t`Later`,
  });
  if (answer) await request('window.quit');
}
