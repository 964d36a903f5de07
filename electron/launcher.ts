/** The start of `dist/main.cjs`. */
import { runPackedScript } from '../core/process/packed-script';

/** By now the window is up, and V8 has not yet dropped the code that opened it. */
const WARM_MS = 2000;

runPackedScript('window', (store) => setTimeout(store, WARM_MS));
