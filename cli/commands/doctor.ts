import path from 'node:path';
import { InvalidArgumentError, type Command } from 'commander';
import { writeChoices } from '../../core/toolchain/choices';
import { queryDevices } from '../../core/toolchain/doctor/device-query';
import { examine } from '../../core/toolchain/doctor/doctor';
import { install } from '../../core/toolchain/doctor/install';
import { findToolchain } from '../../core/toolchain/toolchain';
import { INSTALLABLES, installationSchema, type Choices, type Installation } from '../../protocol/doctor';
import { devicesText, reportText } from '../../protocol/doctor-text';
import { listed, t } from '../../protocol/i18n';
import { cancellable } from '../cancellation';
import { printable, printJson, say, showStatus } from '../terminal';

interface DoctorFlags {
  json?: boolean;
  refresh?: boolean;
  devices?: boolean;
  install?: Installation;
  useNvcc?: string;
  useCompiler?: string;
  useArch?: string;
  usePython?: string;
}

function installation(text: string): Installation {
  const [name, version] = text.split(/=(.*)/);
  const { data } = installationSchema.safeParse({ name, version });
  if (data) return data;
  throw new InvalidArgumentError(t`Choose from ${listed(INSTALLABLES)}, with a version as in toolkit=12.6 or none.`);
}

function changedChoices({ useNvcc, useCompiler, useArch, usePython }: DoctorFlags): Choices {
  const program = (text: string) => (text === 'auto' ? undefined : path.resolve(text));
  return {
    ...(useNvcc !== undefined && { nvcc: useNvcc === 'none' ? null : program(useNvcc) }),
    ...(useCompiler !== undefined && { hostCompiler: program(useCompiler) }),
    ...(usePython !== undefined && { python: program(usePython) }),
    ...(useArch !== undefined && { architecture: useArch === 'auto' ? undefined : useArch }),
  };
}

async function doctor(flags: DoctorFlags): Promise<void> {
  const { json, refresh, install: wanted } = flags;
  const folder = process.cwd();
  const change = changedChoices(flags);
  if (Object.keys(change).length > 0) await writeChoices(change);
  if (wanted) {
    const onProgress = ({ line }: { line: string }) => say(printable(line));
    say(t`Installed in ${printable(await cancellable((signal) => install(folder, wanted, { signal, onProgress })))}`);
  }
  if (flags.devices) {
    const devices = await queryDevices(await findToolchain(folder));
    return json ? printJson({ devices }) : console.log(printable(devicesText(devices)));
  }
  const report = await examine(folder, { refresh, onActivity: showStatus });
  showStatus('');
  if (json) printJson(report);
  else console.log(printable(reportText(report)));
  process.exitCode = report.ok ? 0 : 1;
}

export function addDoctorCommand(program: Command): void {
  program
    .command('doctor')
    .description(t`check the toolkits, compilers, driver and GPUs, and say how to fix what is wrong`)
    .option('--devices', t`print each GPU's properties instead`)
    .option('--refresh', t`ask every tool again, though it has not changed`)
    .option('--use-nvcc <path>', t`from now on, use this toolkit; or auto, or none`)
    .option('--use-compiler <path>', t`from now on, use this host compiler; or auto`)
    .option('--use-arch <arch>', t`from now on, build for this where a project says auto; or auto`)
    .option('--use-python <path>', t`from now on, run .py files with this interpreter; or auto`)
    .option('--install <name[=version]>', t`get one of ${listed(INSTALLABLES)} from conda-forge`, installation)
    .option('--json', t`print the result as JSON`)
    .action(doctor);
}
