/** The start of `dist/cli.cjs`. */
import { runPackedScript } from '../core/process/packed-script';
import { WORDS_VARIABLE } from '../protocol/app-start';

process.argv.push(...(JSON.parse(process.env[WORDS_VARIABLE] ?? '[]') as string[]));
delete process.env[WORDS_VARIABLE];
const command = /^[a-z]+$/.exec(process.argv[2] ?? '')?.[0];
runPackedScript(command, (store) => process.once('exit', (status) => status === 0 && store()));
