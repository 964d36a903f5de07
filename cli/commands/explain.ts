import { createReadStream } from 'node:fs';
import { stat } from 'node:fs/promises';
import type { Command } from 'commander';
import { explainLog } from '../../core/diagnostics/explain-log';
import { decodeText } from '../../core/text/encoding';
import { UserError } from '../../core/user-error';
import { t } from '../../protocol/i18n';
import { formatAdvice, printable, printJson, say } from '../terminal';

/** Not much more fits in one string. */
const MAX_LOG_MIB = 500;

function checkSize(bytes: number): void {
  if (bytes > MAX_LOG_MIB << 20)
    throw new UserError('usage', t`Logs are limited to ${MAX_LOG_MIB} MiB.`, {
      fix: t`Send a part of it, with head or tail.`,
    });
}

async function readBytes(file: string): Promise<Buffer> {
  if (file !== '-') checkSize((await stat(file)).size);
  const chunks: Buffer[] = [];
  let length = 0;
  for await (const chunk of (file === '-' ? process.stdin : createReadStream(file)) as AsyncIterable<Buffer>) {
    checkSize((length += chunk.length));
    chunks.push(chunk);
  }
  return Buffer.concat(chunks);
}

async function readLog(file: string): Promise<string> {
  if (file === '-' && process.stdin.isTTY) say(t`Paste the log, then press Ctrl+D (on Windows, Ctrl+Z and Enter).`);
  const bytes = await readBytes(file).catch((error: NodeJS.ErrnoException) => {
    if (error.code !== 'ENOENT' && error.code !== 'EISDIR') throw error;
    throw new UserError('usage', t`${file} is not a file.`, { fix: t`Name a log file, or send the text on stdin.` });
  });
  // A log that several tools appended to may be in no one encoding, and the messages that matter are ASCII.
  return decodeText(bytes).then(
    ({ text }) => text,
    () => bytes.toString().replaceAll('\0', ''),
  );
}

export function addExplainCommand(program: Command): void {
  program
    .command('explain')
    .description(t`give the cause and fix of the failures in a log`)
    .argument('[log]', t`what a compiler, linker or program printed; - is stdin`, '-')
    .option('--json', t`print the result as JSON`)
    .action(async (file: string, { json }: { json?: boolean }) => {
      const findings = explainLog(await readLog(file));
      if (json) return printJson({ findings });
      if (findings.length === 0) return say(t`Warpbench recognises no failure in this log.`);
      const paragraphs = findings.map(
        ({ code, evidence, message, fix }) =>
          `${printable(evidence)} [${code}]${formatAdvice({ cause: message, fix }, false)}`,
      );
      console.log(paragraphs.join('\n\n'));
    });
}
