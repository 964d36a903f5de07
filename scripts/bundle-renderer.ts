import { readdir, readFile, rm } from 'node:fs/promises';
import { build, type BuildOptions, type Metafile, type Plugin } from 'esbuild';
import { wholeTranslation } from '../core/locale/locale';
import { LANGUAGES, type Language } from '../protocol/i18n';

const OUTPUT_FOLDER = 'dist/renderer';

const browser: BuildOptions = {
  bundle: true,
  minify: true,
  target: 'chrome140',
  outdir: OUTPUT_FOLDER,
  metafile: true,
  logLevel: 'warning',
};

/** Monaco's worker helper imports every editor feature, which would undo the choice in renderer/editor/monaco.ts. */
const onlyChosenMonacoFeatures: Plugin = {
  name: 'only-chosen-monaco-features',
  setup(bundler) {
    bundler.onLoad({ filter: /monaco-editor.*internal.common.workers\.js$/ }, async ({ path }) => ({
      contents: (await readFile(path, 'utf8')).replace(/^import '.*';$/gm, ''),
    }));
  },
};

/** `z.locales` keeps every translation of zod's messages in a bundle. These are the ones in use. */
export const onlyUsedZodLocales: Plugin = {
  name: 'only-used-zod-locales',
  setup(bundler) {
    bundler.onLoad({ filter: /zod.v4.locales.index\.js$/ }, () => ({
      contents: "export { default as en } from './en.js'; export { default as zhCN } from './zh-CN.js';",
    }));
  },
};

/** Our messages in the language, and Monaco's. */
function bundleTranslation(language: Language) {
  const translation = language === 'en' ? undefined : wholeTranslation(language);
  const monaco = translation ? `import 'monaco-editor/nls/lang/${language.toLowerCase()}.js';` : '';
  const contents = `${monaco}globalThis.warpbenchTranslation = ${JSON.stringify(translation)};`;
  const outfile = `${OUTPUT_FOLDER}/translation-${language}.js`;
  return build({ ...browser, stdin: { contents, resolveDir: '.' }, outdir: undefined, outfile });
}

export async function bundleRenderer(): Promise<Metafile[]> {
  const results = await Promise.all([
    build({
      ...browser,
      entryPoints: {
        'first-requests': 'renderer/first-requests.ts',
        main: 'renderer/main.tsx',
        index: 'renderer/index.html',
      },
      format: 'esm',
      splitting: true,
      loader: { '.ttf': 'file', '.html': 'copy' },
      plugins: [onlyChosenMonacoFeatures, onlyUsedZodLocales],
    }),
    build({
      ...browser,
      entryPoints: {
        'editor-worker': 'monaco-editor/editor/editor.worker.js',
        'json-worker': 'monaco-editor/languages/features/json/json.worker.js',
      },
    }),
    ...LANGUAGES.map(bundleTranslation),
  ]);
  const metafiles = results.flatMap(({ metafile }) => metafile ?? []);
  // Chunks are named by content, so old ones would pile up and be packaged.
  // A chunk's own style sheet is never loaded, since main.css has all of it.
  const written = metafiles.flatMap(({ outputs }) => Object.keys(outputs)).filter((file) => !/-\w+\.css$/.test(file));
  const present = (await readdir(OUTPUT_FOLDER)).map((name) => `${OUTPUT_FOLDER}/${name}`);
  await Promise.all(present.filter((file) => !written.includes(file)).map((file) => rm(file, { force: true })));
  return metafiles;
}
