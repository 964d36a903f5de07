// The base styles come first, so that a feature's own can override them.
import '@vscode/codicons/dist/codicon.css';
import './ui/tokens.css';
import './ui/controls.css';
import { I18nProvider } from 'react-aria-components';
import { createRoot } from 'react-dom/client';
import { language } from '../protocol/i18n';
import { setUpMonaco } from './editor/monaco-setup';
import { features } from './features';
import { request } from './ipc';
import { installCommands } from './shell/commands';
import { combineFeatures } from './shell/feature';
import { paletteCommand } from './shell/palette';
import { restoreSession } from './shell/session';
import { followTheme } from './shell/theme';
import { Workbench } from './shell/workbench';
import { loadWorkspace } from './shell/workspace';

document.documentElement.lang = language();
const { theme } = await loadWorkspace();
followTheme(theme);
setUpMonaco();

const parts = combineFeatures(features);
const commands = [paletteCommand(parts.commands), ...parts.commands];
await restoreSession(parts.tabKinds);
for (const feature of features) feature.start?.();
installCommands(commands);

createRoot(document.getElementById('root') ?? document.body).render(
  <I18nProvider locale={language()}>
    <Workbench parts={parts} />
  </I18nProvider>,
);
await request('window.ready');
