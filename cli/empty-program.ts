import { Command } from 'commander';
import { version } from '../package.json';
import { t } from '../protocol/i18n';
import { helpWords } from './commander-words';

/** With no commands yet. */
export const emptyProgram = (): Command =>
  new Command('warpbench')
    .description(t`A workbench for CUDA: build and run kernels, with or without a GPU.`)
    .version(version, '-V, --version', t`output the version number`)
    .helpOption('-h, --help', t`display help for command`)
    .helpCommand('help [command]', t`display help for command`)
    .configureHelp(helpWords)
    .exitOverride()
    .configureOutput({ outputError: () => {} });
