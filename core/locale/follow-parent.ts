/** The first import of a worker thread of the main process. */
import { getEnvironmentData } from 'node:worker_threads';
import type { Translation } from '../../protocol/i18n';

globalThis.warpbenchTranslation = getEnvironmentData('translation') as Translation | undefined;
