/** The first import of the command line. */
import { startTranslating } from './locale';

// On Linux the environment is all there is, and Intl would take milliseconds to say so.
const systemLocales = () => (process.platform === 'linux' ? [] : [new Intl.DateTimeFormat().resolvedOptions().locale]);

startTranslating(systemLocales, { isBrief: true });
