import { LanguageFeatureDebounceService } from 'monaco-editor/editor/common/services/languageFeatureDebounce.js';
import { monaco, SOURCE_LANGUAGES } from './monaco';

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
const REACH_LINES = 300;

const topLineOf = (editor: monaco.editor.ICodeEditor) => editor.getVisibleRanges()[0]?.startLineNumber ?? 1;

/** For C, C++ and CUDA files. Returns the function to call when the lenses have changed. */
export function registerLenses(lensesOf: (model: monaco.editor.ITextModel) => monaco.languages.CodeLens[]): () => void {
  const changed = new monaco.Emitter<monaco.languages.CodeLensProvider>();
  const tops = new WeakMap<monaco.editor.ICodeEditor, number>();
  const provider: monaco.languages.CodeLensProvider = {
    onDidChange: changed.event,
    provideCodeLenses(model) {
      const editors = monaco.editor.getEditors().filter((editor) => editor.getModel() === model);
      for (const editor of editors) tops.set(editor, topLineOf(editor));
      const isNear = (line: number) => editors.some((editor) => Math.abs(line - (tops.get(editor) ?? 1)) < REACH_LINES);
      return { lenses: lensesOf(model).filter(({ range }) => isNear(range.startLineNumber)) };
    },
  };
  monaco.languages.registerCodeLensProvider(SOURCE_LANGUAGES, provider);
  monaco.editor.onDidCreateEditor((editor) =>
    editor.onDidScrollChange(() => {
      if (Math.abs(topLineOf(editor) - (tops.get(editor) ?? 1)) > REACH_LINES / 2) changed.fire(provider);
    }),
  );
  return () => changed.fire(provider);
}
