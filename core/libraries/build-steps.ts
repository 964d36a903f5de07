/** The user's own commands before and after a build. They are the only text of a project that a shell reads. */
import { writeFile } from 'node:fs/promises';
import path from 'node:path';
import type { BuildEvent } from '../../protocol/build';
import { t } from '../../protocol/i18n';
import { listParts } from '../../protocol/property-types';
import { writtenValue } from '../../protocol/sheet-schema';
import type { RemoteBuilder } from '../build/remote-builder';
import { runTool, type ToolOptions, type ToolResult } from '../process/run-tool';
import type { Configured } from '../project/configured';
import { expandMacros } from '../project/macros';
import type { Project } from '../project/project';
import { layerError, listLayers } from '../project/resolve';
import { toolEnvironment, variable } from '../toolchain/environment';
import { inScratchFolder } from '../toolchain/folders';
import { withToolkit, type Toolchain } from '../toolchain/toolchain';
import { UserError } from '../user-error';

export interface StepSetting {
  project: Project;
  configured: Configured;
  toolchain: Toolchain;
  /** Known only after the build. */
  output?: string;
  /** The commands run where the output is. */
  remote?: RemoteBuilder;
  signal?: AbortSignal;
  onEvent?: (event: BuildEvent) => void;
}

const MAX_QUOTED_CHARACTERS = 1000;

/** The quotation mark that is open at the end of a piece of shell text. */
function openQuote(text: string, isCmd: boolean): string | undefined {
  const closed = isCmd ? /\^.|"[^"]*"|[^"]/gsy : /\\.|"(?:\\.|[^"\\])*"|'[^']*'|[^"']/gsy;
  return text.replace(closed, '')[0];
}

/** A macro becomes a variable of the environment, so its value is one word that no shell acts on, whatever it holds. */
export function bindMacros(
  command: string,
  lookUp: (name: string) => string | undefined,
  fail: (message: string) => Error,
  isCmd: boolean,
): { line: string; variables: Record<string, string> } {
  const variables: Record<string, string> = {};
  const marked = expandMacros(
    command,
    (name) => {
      const value = lookUp(name);
      if (value === undefined) return undefined;
      variables[`WARPBENCH_MACRO_${name}`] = value;
      return `\0WARPBENCH_MACRO_${name}\0`;
    },
    fail,
  );
  const line = marked.split('\0').reduce((before, part, index) => {
    if (index % 2 === 0) return before + part;
    const [use, quote] = [isCmd ? `!${part}!` : `\${${part}}`, openQuote(before, isCmd)];
    return before + (quote === '"' ? use : quote === "'" ? `'"${use}"'` : `"${use}"`);
  });
  return { line, variables };
}

function runLine(line: string, options: ToolOptions): Promise<ToolResult> {
  if (process.platform !== 'win32') return runTool({ program: '/bin/sh', args: ['-c', line] }, options);
  // From a file, cmd reads the line as Visual Studio would give it.
  return inScratchFolder(async (folder) => {
    const script = path.join(folder, 'step.cmd');
    await writeFile(script, `@echo off\r\nchcp 65001 >nul\r\n${line}\r\n`);
    const program = variable(options.environment, 'ComSpec') ?? 'cmd.exe';
    return runTool({ program, args: ['/d', '/v:on', '/c', script] }, options);
  });
}

function targetMacros(output: string): Record<string, string> {
  const { dir, base, name } = path.parse(output);
  return {
    TargetPath: output,
    TargetDir: dir + path.sep,
    OutDir: dir + path.sep,
    TargetFileName: base,
    TargetName: name,
  };
}

/** In order, until one fails. */
export async function runBuildSteps(key: 'build.before' | 'build.after', setting: StepSetting): Promise<void> {
  const { project, configured, toolchain, output, remote, signal, onEvent } = setting;
  if (!configured.settings['build.stepsEnabled']) return;
  const environment = toolchain.remote
    ? toolEnvironment(project.folder)
    : withToolkit(toolchain.environment, toolchain.toolkit);
  const known = {
    ...environment,
    ...configured.settings.macros,
    ...configured.builtIns,
    ...(output && targetMacros(output)),
  };
  for (const layer of listLayers(configured.layersOf(), key)) {
    const macros = new Map(Object.entries({ ...known, SheetDir: layer.folder }));
    for (const [index, command] of listParts(writtenValue(layer.section, key)).items.entries()) {
      const fail = (message: string) => layerError(layer, [...key.split('.'), index], message);
      const { line, variables } = bindMacros(
        command,
        (name) => macros.get(name),
        fail,
        process.platform === 'win32' && !remote,
      );
      onEvent?.({ type: 'command', line: command });
      const onOutput = (text: string) => onEvent?.({ type: 'command-output', text });
      const options = {
        environment: { ...environment, ...variables },
        workingDirectory: project.folder,
        signal,
        onOutput,
      };
      const { ok, log } = await (remote?.runLine(line, variables, onOutput) ?? runLine(line, options));
      if (ok) continue;
      const { message, details } = fail(t`The command failed: ${command}`);
      throw new UserError('build-step-failed', `${message}\n${log.trim().slice(-MAX_QUOTED_CHARACTERS)}`.trim(), {
        ...details,
        fix: t`Correct the command, or turn off "build.stepsEnabled".`,
      });
    }
  }
}
