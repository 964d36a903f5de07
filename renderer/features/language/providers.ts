import type { MarkupContent } from 'vscode-languageserver-protocol';
import { t } from '../../../protocol/i18n';
import { monaco, SOURCE_LANGUAGES } from '../../editor/monaco';
import { errorMessage } from '../../ipc';
import { notify } from '../../ui/notifications';
import { isServerReady, query, quietly, useServer } from './client';
import { completionProvider } from './completion';
import { withoutDoxygen } from './doxygen';
import { definitionProvider, referenceProvider } from './navigation';
import { fromPosition, fromRange, toEdit, toRange } from './positions';
import { renameProvider } from './rename';
import { documentSymbols } from './symbols';

const SELECTOR = SOURCE_LANGUAGES.map((language) => ({ language, scheme: 'file' }));

const hoverProvider: monaco.languages.HoverProvider = {
  async provideHover(model, position, token) {
    const hover = await quietly(query('language.hover', model, { position: fromPosition(position) }, token));
    if (!hover) return undefined;
    // It quotes comments from anyone's code, so it may hold no HTML and run no command.
    const contents = [
      { value: withoutDoxygen((hover.contents as MarkupContent).value), isTrusted: false, supportHtml: false },
    ];
    return { contents, range: hover.range && toRange(hover.range) };
  },
};

const signatureProvider: monaco.languages.SignatureHelpProvider = {
  signatureHelpTriggerCharacters: ['(', ','],
  signatureHelpRetriggerCharacters: [')'],
  async provideSignatureHelp(model, position, token) {
    const help = await quietly(query('language.signatures', model, { position: fromPosition(position) }, token));
    if (!help?.signatures.length) return undefined;
    const signatures = help.signatures.map(({ label, parameters = [] }) => ({
      label,
      parameters: parameters.map((parameter) => ({ label: parameter.label })),
    }));
    const active = { activeSignature: help.activeSignature ?? 0, activeParameter: help.activeParameter ?? 0 };
    return { value: { signatures, ...active }, dispose() {} };
  },
};

async function format(
  model: monaco.editor.ITextModel,
  range: monaco.Range | undefined,
  { tabSize, insertSpaces }: monaco.languages.FormattingOptions,
  token: monaco.CancellationToken,
): Promise<monaco.languages.TextEdit[] | undefined> {
  const params = { range: range && fromRange(range), indentation: { size: tabSize, useTabs: !insertSpaces } };
  try {
    return (await query('language.format', model, params, token))?.map(toEdit);
  } catch (error) {
    notify('error', t`The file was not formatted. ${errorMessage(error)}`);
    return undefined;
  }
}

/** These exist only while clangd runs, so that Monaco's menus offer nothing that cannot work. */
function registerServerProviders(): monaco.IDisposable[] {
  const { languages } = monaco;
  return [
    languages.registerHoverProvider(SELECTOR, hoverProvider),
    languages.registerSignatureHelpProvider(SELECTOR, signatureProvider),
    languages.registerDefinitionProvider(SELECTOR, definitionProvider),
    languages.registerReferenceProvider(SELECTOR, referenceProvider),
    languages.registerRenameProvider(SELECTOR, renameProvider),
    languages.registerDocumentFormattingEditProvider(SELECTOR, {
      provideDocumentFormattingEdits: (model, options, token) => format(model, undefined, options, token),
    }),
    languages.registerDocumentRangeFormattingEditProvider(SELECTOR, { provideDocumentRangeFormattingEdits: format }),
  ];
}

export function registerProviders(): void {
  monaco.languages.registerCompletionItemProvider(SELECTOR, completionProvider);
  monaco.languages.registerDocumentSymbolProvider(SELECTOR, { provideDocumentSymbols: documentSymbols });
  let registered: monaco.IDisposable[] = [];
  useServer.subscribe(() => {
    for (const provider of registered) provider.dispose();
    registered = isServerReady() ? registerServerProviders() : [];
  });
}
