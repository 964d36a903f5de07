import path from 'node:path';
import { app, protocol, session, type ProtocolResponse } from 'electron';
import { isInside } from '../core/paths';
import { language } from '../protocol/i18n';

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

const FILE_NOT_FOUND = -6;

function locate(url: string): ProtocolResponse {
  const root = path.join(import.meta.dirname, 'renderer');
  const { pathname } = new URL(url);
  // The page is given this process's language by a script that runs before its own.
  const file = path.join(root, pathname === '/translation.js' ? `translation-${language()}.js` : pathname);
  if (!isInside(root, file)) return { error: FILE_NOT_FOUND };
  return { path: file, headers: { 'Content-Security-Policy': CONTENT_SECURITY_POLICY } };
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
  // `protocol.handle` loads Node's fetch and passes every byte through this thread, which delays the page by 50 ms.
  protocol.registerFileProtocol('app', ({ url }, respond) => respond(locate(url)));
  // Copying text is the one permission the page has. Pasting goes through the main process.
  const isAllowed = (permission: string) => permission === 'clipboard-sanitized-write';
  session.defaultSession.setPermissionRequestHandler((_page, permission, answer) => answer(isAllowed(permission)));
  session.defaultSession.setPermissionCheckHandler((_page, permission) => isAllowed(permission));
  // Otherwise Chromium downloads a dictionary.
  session.defaultSession.setSpellCheckerLanguages([]);
}
