import { conf } from 'monaco-editor/languages/definitions/cpp/cpp.js';
import { request } from '../ipc';
import { themeToken, useTheme } from '../shell/theme';
import { cmakeGrammar } from './cmake-grammar';
import { cudaGrammar } from './cuda-grammar';
import { setUpJson } from './json-language';
import { matlabGrammar } from './matlab-grammar';
import { monaco } from './monaco';
import { showLensesPromptly } from './lenses';
import { openClGrammar } from './opencl-grammar';

const TOKEN_COLORS = {
  '': '--text',
  delimiter: '--text',
  comment: '--syntax-comment',
  annotation: '--syntax-comment',
  keyword: '--syntax-keyword',
  'keyword.json': '--syntax-keyword',
  'keyword.directive': '--syntax-directive',
  'keyword.cuda': '--syntax-cuda',
  'variable.predefined': '--syntax-builtin',
  variable: '--syntax-builtin',
  type: '--syntax-type',
  function: '--syntax-function',
  constant: '--syntax-number',
  number: '--syntax-number',
  'number.hex': '--syntax-number',
  string: '--syntax-string',
  'string.key.json': '--syntax-type',
  'string.value.json': '--syntax-string',
};

const EDITOR_COLORS = {
  focusBorder: '--accent',
  'editor.background': '--surface',
  'editor.foreground': '--text',
  'editor.lineHighlightBackground': '--editor-line',
  'editor.selectionBackground': '--editor-selection',
  'editor.findMatchHighlightBackground': '--match',
  'editor.findMatchBackground': '--editor-selection',
  'editor.rangeHighlightBackground': '--hover',
  'diffEditor.insertedLineBackground': '--editor-added',
  'diffEditor.insertedTextBackground': '--editor-added',
  'diffEditor.removedLineBackground': '--editor-removed',
  'diffEditor.removedTextBackground': '--editor-removed',
  'diffEditorOverview.insertedForeground': '--success',
  'diffEditorOverview.removedForeground': '--error',
  'editorCursor.foreground': '--accent',
  'editorLineNumber.foreground': '--text-faint',
  'editorLineNumber.dimmedForeground': '--text-faint',
  'editorCodeLens.foreground': '--text-faint',
  'editorLineNumber.activeForeground': '--text',
  'editorIndentGuide.background1': '--border',
  'editorIndentGuide.activeBackground1': '--border-strong',
  'editorWidget.background': '--raised',
  'editorWidget.border': '--border-strong',
  'editorError.foreground': '--error',
  'editorWarning.foreground': '--warning',
  'editorInfo.foreground': '--info',
  'input.background': '--field',
  'input.border': '--border-strong',
  'list.activeSelectionBackground': '--selected-focus',
  'list.activeSelectionForeground': '--text',
  'list.highlightForeground': '--accent',
  'list.focusHighlightForeground': '--accent',
  'peekView.border': '--accent',
  'peekViewTitle.background': '--raised',
  'peekViewEditor.background': '--chrome',
  'peekViewEditor.matchHighlightBackground': '--match',
  'peekViewResult.background': '--raised',
  'peekViewResult.fileForeground': '--text',
  'peekViewResult.lineForeground': '--text-muted',
  'peekViewResult.matchHighlightBackground': '--match',
  'peekViewResult.selectionBackground': '--selected-focus',
  'peekViewResult.selectionForeground': '--text',
  'menu.background': '--raised',
  'menu.foreground': '--text',
  'menu.border': '--border-strong',
  'menu.separatorBackground': '--border-strong',
  'widget.border': '--border-strong',
  'scrollbarSlider.background': '--selected',
  'widget.shadow': '--shadow',
};

/** The bundler shortens #ffffff to #fff, which Monaco's token rules reject. */
const color = (token: string) => themeToken(token).replace(/^#(\w)(\w)(\w)$/, '#$1$1$2$2$3$3');

function applyTheme(): void {
  monaco.editor.defineTheme('warpbench', {
    base: useTheme.getState().theme === 'dark' ? 'vs-dark' : 'vs',
    inherit: true,
    rules: Object.entries(TOKEN_COLORS).map(([token, name]) => ({ token, foreground: color(name) })),
    colors: Object.fromEntries(Object.entries(EDITOR_COLORS).map(([id, name]) => [id, color(name)])),
  });
  monaco.editor.setTheme('warpbench');
}

/** Call once, after the theme is known and before any model exists. */
export function setUpMonaco(): void {
  showLensesPromptly();
  self.MonacoEnvironment = {
    getWorker: (_, label) => new Worker(label === 'json' ? 'json-worker.js' : 'editor-worker.js'),
  };
  applyTheme();
  useTheme.subscribe(applyTheme);

  monaco.languages.register({ id: 'cuda', aliases: ['CUDA C++'], extensions: ['.cu', '.cuh'] });
  monaco.languages.setLanguageConfiguration('cuda', conf);
  monaco.languages.setMonarchTokensProvider('cuda', cudaGrammar);
  // The standard library's headers have no extension.
  monaco.languages.register({
    id: 'cpp',
    extensions: ['.c++', '.inl', '.tcc'],
    filenamePatterns: ['**/include/{c++,cccl,cuda}/**'],
  });
  monaco.languages.register({ id: 'cmake', aliases: ['CMake'], extensions: ['.cmake'], filenames: ['CMakeLists.txt'] });
  monaco.languages.setLanguageConfiguration('cmake', { comments: { lineComment: '#' }, brackets: [['(', ')']] });
  monaco.languages.setMonarchTokensProvider('cmake', cmakeGrammar);
  monaco.languages.register({ id: 'opencl', aliases: ['OpenCL C'], extensions: ['.cl'] });
  monaco.languages.setLanguageConfiguration('opencl', conf);
  monaco.languages.setMonarchTokensProvider('opencl', openClGrammar);
  monaco.languages.register({ id: 'matlab', aliases: ['MATLAB'], extensions: ['.m'] });
  monaco.languages.setLanguageConfiguration('matlab', { comments: { lineComment: '%' }, brackets: conf.brackets });
  monaco.languages.setMonarchTokensProvider('matlab', matlabGrammar);
  setUpJson();

  // Monaco's own Paste menu item reads the clipboard, which the page has no permission to do.
  monaco.editor.registerCommand('editor.action.clipboardPasteAction', () => void request('window.edit', 'paste'));
}
