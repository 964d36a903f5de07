// The base styles come first, so that a feature's own can override them.
import '@vscode/codicons/dist/codicon.css';
import './ui/tokens.css';
import './ui/controls.css';
import { I18nProvider } from 'react-aria-components';
import { flushSync } from 'react-dom';
import { createRoot } from 'react-dom/client';
import { isHeaderFile, isSourceFile } from '../protocol/file-kinds';
import { language } from '../protocol/i18n';
import { warmUpEditor } from './editor/code-editor';
import { loadDocument, trackDocuments } from './editor/documents';
import { getActiveFile, openFile } from './editor/editors';
import { setUpMonaco } from './editor/monaco-setup';
import { TrustBanner } from './features/workspace/trust';
import { firstAnswers } from './first-requests';
import { request } from './ipc';
import { holdShortcuts, installCommands } from './shell/commands';
import { combineFeatures, type Parts } from './shell/feature';
import { paletteCommand } from './shell/palette';
import { dropUnknownTabs, restoreSession } from './shell/session';
import { followTheme } from './shell/theme';
import { Workbench } from './shell/workbench';
import { followWorkspace } from './shell/workspace';

/** How long the rest of the window waits for a file that is slow to read. */
const FIRST_FILE_MS = 200;

const root = createRoot(document.getElementById('root') ?? document.body);

function draw(parts: Parts, isLoading: boolean): void {
  flushSync(() =>
    root.render(
      <I18nProvider locale={language()}>
        <Workbench parts={parts} isLoading={isLoading} />
      </I18nProvider>,
    ),
  );
}

document.documentElement.lang = language();
const [workspace, session] = await firstAnswers;
followWorkspace(workspace);
followTheme(workspace.theme);
setUpMonaco();
restoreSession(session);
trackDocuments();
const releaseShortcuts = holdShortcuts();

// The file comes first, in an empty frame. One that is no source may be for a feature, as a picture is, and then all
// wait, so that they keep their order and no key goes to another file.
const needsFeatures = !workspace.firstFiles.every((file) => isSourceFile(file) || isHeaderFile(file));
const openFirstFiles = () => workspace.firstFiles.forEach((file) => openFile(file));
if (!needsFeatures) openFirstFiles();
const firstFile = getActiveFile();
if (firstFile && !needsFeatures) {
  const loaded = loadDocument(firstFile);
  draw(combineFeatures([{ banners: [TrustBanner] }]), true);
  await new Promise((resolve) => {
    setTimeout(resolve, FIRST_FILE_MS);
    void loaded.then(() => requestAnimationFrame(() => setTimeout(resolve)));
  });
}

const { features } = await import('./features');
const parts = combineFeatures(features);
dropUnknownTabs(parts.tabKinds);
for (const feature of features) feature.start?.();
if (needsFeatures) openFirstFiles();
draw(parts, false);
installCommands([paletteCommand(parts.commands), ...parts.commands], releaseShortcuts());
requestIdleCallback(warmUpEditor);
await request('window.ready');
