import type { FileFormat } from '../../../protocol/files';
import { t } from '../../../protocol/i18n';
import { monaco } from '../../editor/monaco';
import { saveDocument } from '../../editor/saving';
import type { TextDocument } from '../../editor/text-document';
import { ask } from '../../ui/dialogs';
import { pickFrom } from '../../ui/quick-pick';

const ENCODINGS = [
  { encoding: 'utf-8', bom: false, detail: 'Unicode' },
  { encoding: 'utf-8', bom: true, detail: t`Unicode, as Visual Studio prefers it` },
  { encoding: 'utf-16le', bom: true, detail: 'Unicode' },
  { encoding: 'utf-16be', bom: true, detail: 'Unicode' },
  ...Object.entries({
    gbk: t`Simplified Chinese`,
    gb18030: t`Simplified Chinese, a superset of GBK`,
    big5: t`Traditional Chinese`,
    shift_jis: t`Japanese`,
    'euc-kr': t`Korean`,
    'windows-1250': t`Central European`,
    'windows-1251': t`Cyrillic`,
    'windows-1252': t`Western European`,
    'windows-1253': t`Greek`,
    'windows-1254': t`Turkish`,
    'windows-1255': t`Hebrew`,
    'windows-1256': t`Arabic`,
    'windows-1257': t`Baltic`,
    'windows-1258': t`Vietnamese`,
    'windows-874': t`Thai`,
    latin1: t`ISO 8859-1, which can read any bytes`,
  }).map(([encoding, detail]) => ({ encoding, bom: false, detail })),
];

export function encodingLabel({ encoding, bom }: Pick<FileFormat, 'encoding' | 'bom'>): string {
  return bom && encoding === 'utf-8' ? t`UTF-8 with BOM` : encoding.toUpperCase();
}

function pickEncoding(placeholder: string, choices = ENCODINGS) {
  return pickFrom(
    placeholder,
    choices.map(({ detail, ...value }) => ({ label: encodingLabel(value), detail, value })),
  );
}

export async function reopenWithEncoding(document: TextDocument): Promise<void> {
  // Reading finds a byte order mark by itself.
  const chosen = await pickEncoding(
    t`Read the file as`,
    ENCODINGS.filter(({ encoding, bom }) => encoding !== 'utf-8' || !bom),
  );
  if (!chosen) return;
  if (document.dirty) {
    const message = t`Reopening reads the file from disk again.`;
    if (
      !(await ask({
        title: t`Discard unsaved edits?`,
        message,
        choices: { discard: t`Discard and Reopen` },
        risky: true,
      }))
    )
      return;
  }
  await document.reload(chosen.encoding);
}

export async function saveWithEncoding(document: TextDocument): Promise<void> {
  const encoding = await pickEncoding(t`Save the file as`);
  if (encoding) await saveDocument(document, { encoding });
}

export async function changeEncoding(document: TextDocument): Promise<void> {
  const action = await pickFrom(t`Choose an action`, [
    { label: t`Reopen with Encoding`, detail: t`if the text looks wrong`, value: reopenWithEncoding },
    { label: t`Save with Encoding`, detail: t`to convert the file`, value: saveWithEncoding },
  ]);
  await action?.(document);
}

export async function changeLineEnds(document: TextDocument): Promise<void> {
  const chosen = await pickFrom(t`End every line with`, [
    { label: 'LF', detail: t`Linux and macOS`, value: monaco.editor.EndOfLineSequence.LF },
    { label: 'CRLF', detail: 'Windows', value: monaco.editor.EndOfLineSequence.CRLF },
  ]);
  if (chosen === undefined) return;
  document.model.pushEOL(chosen);
  if (document.state.getState().format.mixedLineEnds) document.setFormat({ mixedLineEnds: false });
}
