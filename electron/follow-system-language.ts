/** The first import of the main process. */
import { setEnvironmentData } from 'node:worker_threads';
import { app } from 'electron';
import { startTranslating } from '../core/locale/locale';

startTranslating(() => app.getPreferredSystemLanguages());
setEnvironmentData('translation', globalThis.warpbenchTranslation);
