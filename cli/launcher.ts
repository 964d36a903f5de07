/** The start of `dist/cli.cjs`. */
import { runPackedScript } from '../core/process/packed-script';

const command = /^[a-z]+$/.exec(process.argv[2] ?? '')?.[0];
runPackedScript(command, (store) => process.once('exit', (status) => status === 0 && store()));
