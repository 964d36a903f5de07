import { chmod, readFile } from 'node:fs/promises';
import { build, type BuildOptions, type Metafile, type OutputFile } from 'esbuild';
import { packScript } from '../core/process/packed-script';
import { writeAtomically } from '../core/text/text-file';
import { bundleRenderer, onlyUsedZodLocales } from './bundle-renderer';
import { thirdPartyNotices } from './notices';

const metafiles: Metafile[] = [];

async function compileForNode(options: BuildOptions): Promise<OutputFile[]> {
  const { outputFiles, metafile } = await build({
    ...options,
    bundle: true,
    platform: 'node',
    target: 'node20',
    format: 'cjs',
    outdir: 'dist',
    outExtension: { '.js': '.cjs' },
    // jsonc-parser's `main` is a UMD file whose requires a bundler cannot follow.
    mainFields: ['module', 'main'],
    // Libraries use the URL only for `createRequire`, which takes a path as well.
    define: {
      'import.meta.dirname': '__dirname',
      'import.meta.filename': '__filename',
      'import.meta.url': '__filename',
    },
    minify: true,
    plugins: [onlyUsedZodLocales],
    logLevel: 'warning',
    write: false,
    metafile: true,
  });
  metafiles.push(metafile);
  return outputFiles;
}

async function bundleForNode(options: BuildOptions): Promise<void> {
  // Builds depend on the command line's time stamp, so an unchanged bundle keeps it.
  for (const { path, contents } of await compileForNode(options)) {
    if ((await readFile(path).catch(() => undefined))?.equals(contents)) continue;
    await writeAtomically(path, contents);
    await chmod(path, 0o755);
  }
}

/** Bundles a folder's `main.ts` behind its `launcher.ts`. */
async function bundlePacked(name: string, folder: string, options: BuildOptions = {}): Promise<void> {
  // The detector's tables would be half of the bundle, and most files never need them.
  const alias = { jschardet: './jschardet.cjs' };
  const external = ['electron', 'node-pty', '@parcel/watcher', '@vscode/ripgrep', alias.jschardet];
  // A script that the launcher compiles has no `import()`.
  const supported = { 'dynamic-import': false };
  const [main] = await compileForNode({ entryPoints: [`${folder}/main.ts`], alias, external, supported });
  const footer = { js: packScript(main?.text ?? '') };
  await bundleForNode({ ...options, entryPoints: { [name]: `${folder}/launcher.ts` }, footer });
}

await Promise.all([
  bundlePacked('cli', 'cli', { banner: { js: '#!/usr/bin/env node' } }),
  bundlePacked('main', 'electron'),
  bundleForNode({ entryPoints: { jschardet: 'jschardet' } }),
  bundleForNode({ entryPoints: ['electron/preload.ts'], external: ['electron'] }),
  bundleForNode({ entryPoints: ['core/frames/file-worker.ts'] }),
  bundleForNode({ entryPoints: ['electron/trace/trace-worker.ts'] }),
  bundleRenderer().then((read) => metafiles.push(...read)),
]);
await writeAtomically('dist/THIRD-PARTY-NOTICES.txt', Buffer.from(thirdPartyNotices(metafiles)));
