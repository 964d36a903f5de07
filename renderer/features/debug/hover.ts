/** Values under the pointer. */
import { monaco, SOURCE_LANGUAGES } from '../../editor/monaco';
import { request } from '../../ipc';
import { sourceFileOf } from './breakpoints';
import { asBuilt } from './built-text';
import { expressionAt } from './expression-at';
import { asCode } from './gutter';
import { currentLevel, isPaused, useDebug } from './store';

const MAX_ELEMENTS = 12;

/** The selection, or else the variable at the cursor. */
export function selectedExpression(editor?: monaco.editor.ICodeEditor): string | undefined {
  const [model, selection] = [editor?.getModel(), editor?.getSelection()];
  if (!model || !selection) return undefined;
  const { startLineNumber, startColumn } = selection;
  return (
    model.getValueInRange(selection).trim() ||
    expressionAt(model.getLineContent(startLineNumber), startColumn - 1)?.text
  );
}

async function describe(expression: string, line: number): Promise<string | undefined> {
  const { value, type, failed, handle } = await request('debug.evaluate', { level: currentLevel(), expression, line });
  // A type's or a function's name has no value to show.
  if (failed || /^\{[^=]*\} 0x/.test(value)) return undefined;
  if (!handle || !/^(\[\d+\]|\{\.\.\.\})$/.test(value)) return `${expression} = ${value}\n${type}`;
  const { variables } = await request('debug.children', { handle, first: 0 });
  const lines = variables.slice(0, MAX_ELEMENTS).map((own) => `  ${own.name} = ${own.value}`);
  return [`${expression}: ${type}`, ...lines, ...(variables.length > MAX_ELEMENTS ? ['  …'] : [])].join('\n');
}

export function showValuesOnHover(): void {
  const provider: monaco.languages.HoverProvider = {
    async provideHover(model, { lineNumber, column }) {
      const found = expressionAt(model.getLineContent(lineNumber), column - 1);
      const file = sourceFileOf(model);
      if (!found || !isPaused() || !file || file !== useDebug.getState().frame?.file) return undefined;
      const place = asBuilt({ file, line: lineNumber });
      const text = place && (await describe(found.text, place.line).catch(() => undefined));
      const range = new monaco.Range(lineNumber, found.start + 1, lineNumber, found.start + found.text.length + 1);
      return text ? { range, contents: [asCode(text)] } : undefined;
    },
  };
  // The latest provider comes first in a hover.
  let registered: monaco.IDisposable | undefined;
  useDebug.subscribe(({ phase }, before) => {
    if (phase === 'idle') registered?.dispose();
    else if (before.phase === 'idle') registered = monaco.languages.registerHoverProvider(SOURCE_LANGUAGES, provider);
  });
}
