import { readFile } from 'node:fs/promises';
import path from 'node:path';
import { app, protocol, session } from 'electron';
import { isInside } from '../core/paths';

export const PAGE_URL = 'app://warpbench/index.html';

const CONTENT_SECURITY_POLICY = [
  "default-src 'none'",
  "script-src 'self'",
  // Monaco and xterm write style elements.
  "style-src 'self' 'unsafe-inline'",
  "img-src 'self' data: blob:",
  "font-src 'self'",
  "base-uri 'none'",
  "form-action 'none'",
  "frame-ancestors 'none'",
].join('; ');

const MEDIA_TYPES: Record<string, string> = {
  '.html': 'text/html',
  '.js': 'text/javascript; charset=utf-8',
  '.css': 'text/css',
  '.ttf': 'font/ttf',
  '.svg': 'image/svg+xml',
};

/** The page is given this process's language, and Monaco's messages in it, by a script that runs before its own. */
async function contentOf(file: string) {
  if (path.basename(file) !== 'translation.js') return readFile(file).catch(() => undefined);
  const translation = globalThis.warpbenchTranslation;
  const monaco = translation
    ? await readFile(path.join(path.dirname(file), `monaco-${translation.language}.js`), 'utf8')
    : '';
  return `globalThis.warpbenchTranslation = ${JSON.stringify(translation)};${monaco}`;
}

async function serve(request: Request): Promise<Response> {
  const root = path.join(import.meta.dirname, 'renderer');
  const file = path.join(root, new URL(request.url).pathname);
  const type = MEDIA_TYPES[path.extname(file)];
  const body = type && isInside(root, file) ? await contentOf(file) : undefined;
  if (!type || !body) return new Response(null, { status: 404 });
  return new Response(body, { headers: { 'Content-Type': type, 'Content-Security-Policy': CONTENT_SECURITY_POLICY } });
}

/** Call before the app is ready. Resolves once windows may be opened. */
export async function lockDown(): Promise<void> {
  protocol.registerSchemesAsPrivileged([
    { scheme: 'app', privileges: { standard: true, secure: true, codeCache: true } },
  ]);
  app.on('web-contents-created', (_event, contents) => {
    contents.on('will-frame-navigate', (event) => event.preventDefault());
    contents.on('will-attach-webview', (event) => event.preventDefault());
    contents.setWindowOpenHandler(() => ({ action: 'deny' }));
  });
  await app.whenReady();
  protocol.handle('app', serve);
  // Copying text is the one permission the page has. Pasting goes through the main process.
  const isAllowed = (permission: string) => permission === 'clipboard-sanitized-write';
  session.defaultSession.setPermissionRequestHandler((_page, permission, answer) => answer(isAllowed(permission)));
  session.defaultSession.setPermissionCheckHandler((_page, permission) => isAllowed(permission));
  // Otherwise Chromium downloads a dictionary.
  session.defaultSession.setSpellCheckerLanguages([]);
}
