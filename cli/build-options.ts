import { InvalidArgumentError, Option, type Command } from 'commander';
import type { BuildRequest } from '../core/build/prepare';
import { parseOverride } from '../core/project/overrides';
import { DEVICE_CHOICES, isDeviceChoice, WATCHERS, type DeviceChoice, type Watcher } from '../protocol/build';
import { t } from '../protocol/i18n';

export interface BuildFlags {
  device: DeviceChoice;
  config?: string;
  arch?: string[];
  set?: string[];
  buildDir?: string;
  rebuild?: boolean;
  json?: boolean;
  verbose?: boolean;
  toRun?: boolean;
  prefer?: string;
  watcher?: Watcher;
}

const repeated = (value: string, earlier: string[] = []) => [...earlier, value];

function deviceOption(isLocal: boolean): Option {
  if (isLocal) return new Option('--device <device>', t`what to build for`).choices(DEVICE_CHOICES);
  return new Option('--device <device>', t`auto, gpu, cpu, or a remote HOST, HOST:gpu or HOST:cpu`).argParser(
    (choice) => {
      if (isDeviceChoice(choice)) return choice;
      throw new InvalidArgumentError(t`A host is written as name or user@name, in letters, digits, dots and dashes.`);
    },
  );
}

/** The argument and options of every command that builds. One that `isLocal` works on this machine only. */
export function withBuildOptions(command: Command, { isLocal = false } = {}): Command {
  return command
    .argument('<path>', t`a source file, a folder or a project file`)
    .addOption(deviceOption(isLocal).default('auto'))
    .option('--config <name>', t`the configuration (default: Release)`)
    .option('--arch <arch>', t`such as sm_90; may repeat`, repeated)
    .option('--set <key=value>', t`override a property, such as cuda.maxRegisters=64; may repeat`, repeated)
    .option('--build-dir <dir>', t`where the program goes (default: the cache)`)
    .option('--rebuild', t`compile everything again`)
    .option('--json', t`print the result as JSON, unless a program runs and has stdout`)
    .option('--verbose', t`show each command that is run`)
    .addOption(new Option('--to-run', t`choose the device as run would`).hideHelp())
    .addOption(new Option('--watcher <tool>', t`build for a tool to watch`).choices(WATCHERS).hideHelp())
    .addOption(new Option('--prefer <file>', t`the program to build if the folder has several`).hideHelp());
}

export function buildRequest(target: string, flags: BuildFlags): BuildRequest {
  const replace = flags.arch?.flatMap((names) => names.split(','));
  const assignments = [...(flags.set ?? []), ...(replace ? [`cuda.architectures=${JSON.stringify({ replace })}`] : [])];
  const { device, config: configuration, buildDir, rebuild, toRun, prefer: preferred } = flags;
  return {
    target,
    device,
    configuration,
    buildDir,
    rebuild,
    toRun,
    preferred,
    watcher: flags.watcher,
    overrides: assignments.map(parseOverride),
  };
}
