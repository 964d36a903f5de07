import { LanguageFeatureDebounceService } from 'monaco-editor/editor/common/services/languageFeatureDebounce.js';
import { forEveryEditor, monaco, SOURCE_LANGUAGES } from './monaco';

const CHARACTERS_PER_MS = 2000;

/** A long file has many lenses to place again, and does that only in a pause. */
const delayMs = (model: monaco.editor.ITextModel) => model.getValueLength() / CHARACTERS_PER_MS;
const noDelay = () => 0;

/**
 * Monaco waits 375 ms before asking for code lenses and again before drawing them, and has no option for either. Ours
 * are ready when they are announced, and that wait would be three times the compiler's.
 */
export function showLensesPromptly(): void {
  const { prototype } = LanguageFeatureDebounceService as { prototype: { for: (...args: unknown[]) => unknown } };
  const usual = prototype.for;
  prototype.for = function (feature, name, ...rest) {
    if (name === 'CodeLensProvide') return { get: delayMs, update: delayMs, default: noDelay };
    if (name === 'CodeLensResolve') return { get: noDelay, update: noDelay, default: noDelay };
    return usual.call(this, feature, name, ...rest);
  };
}

/** Monaco moves every lens at each keystroke, so only those within so many lines of the view exist. */
const REACH_LINES = 100;

export interface LensRow {
  line: number;
  /** Asked only of rows near the view. */
  commands: () => monaco.languages.Command[];
}

type Lines = [first: number, last: number];

function linesInView(editor: monaco.editor.ICodeEditor): Lines {
  const ranges = editor.getVisibleRanges();
  return [ranges[0]?.startLineNumber ?? 1, ranges.at(-1)?.endLineNumber ?? 1];
}

const isWithin = (reach: number, [first, last]: Lines, line: number) => line >= first - reach && line <= last + reach;

/** For C, C++ and CUDA files. Returns the function to call when the lenses have changed. */
export function registerLenses(rowsOf: (model: monaco.editor.ITextModel) => LensRow[]): () => void {
  const changed = new monaco.Emitter<monaco.languages.CodeLensProvider>();
  const served = new WeakMap<monaco.editor.ICodeEditor, Lines>();
  const provider: monaco.languages.CodeLensProvider = {
    onDidChange: changed.event,
    provideCodeLenses(model) {
      const editors = monaco.editor.getEditors().filter((editor) => editor.getModel() === model);
      for (const editor of editors) served.set(editor, linesInView(editor));
      const views = editors.map(linesInView);
      const near = rowsOf(model).filter(({ line }) => views.some((view) => isWithin(REACH_LINES, view, line)));
      const lensesOf = ({ line, commands }: LensRow) =>
        commands().map((command) => ({ range: new monaco.Range(line, 1, line, 1), command }));
      return { lenses: near.flatMap(lensesOf) };
    },
  };
  monaco.languages.registerCodeLensProvider(SOURCE_LANGUAGES, provider);
  forEveryEditor((editor) =>
    editor.onDidScrollChange(() => {
      const view = served.get(editor);
      if (view && !linesInView(editor).every((line) => isWithin(REACH_LINES / 2, view, line))) changed.fire(provider);
    }),
  );
  return () => changed.fire(provider);
}
