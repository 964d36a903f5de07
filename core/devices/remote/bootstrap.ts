/** The shell script that makes our folder on a host, and then takes commands there. */
import { t, sentences } from '../../../protocol/i18n';
import { quoteForShell } from '../../process/quoting';
import { UserError } from '../../user-error';
import { sessionScript } from './session-scripts';
import { settingsFile, type Destination } from './settings';

/** Only a folder with this file in it is ever written to or deleted. */
export const FOLDER_MARKER = '.warpbench-remote';

const UTILITIES = 'base64 find grep mkfifo script sed setsid stat tar tee timeout xargs';
const STATUSES = { setup: 90, folder: 91, name: 92, utilities: 93, system: 94 };

const explanations = (file: string): Record<keyof typeof STATUSES, [message: string, fix: string]> => ({
  setup: [t`Its "setup" line failed.`, t`Correct "setup" in ${file}.`],
  folder: [t`Warpbench's folder could not be made there, or is not its own.`, t`Choose another "folder" in ${file}.`],
  name: [
    t`The path of its home folder has characters that nvcc cannot cope with.`,
    t`Choose another "folder" in ${file}.`,
  ],
  utilities: [
    t`It lacks a standard Linux utility.`,
    t`Install it, or add its folder to PATH with a "setup" line in ${file}.`,
  ],
  system: [t`It does not run Linux.`, t`Choose another device.`],
});

/** `copy` names this machine's part of the folder. The script's input and output go on to the session. */
export function bootstrapScript({ setup, folder = '.cache' }: Destination, copy: string): string {
  const fail = (kind: keyof typeof STATUSES) => `exit ${STATUSES[kind]}`;
  const start = `
    ${setup ? `eval ${quoteForShell(setup)} || ${fail('setup')}` : ''}
    [ "$(uname)" = Linux ] || ${fail('system')}
    base=${quoteForShell(`${folder.replace(/^~\//, '')}/warpbench-remote`)}
    case $base in /*) ;; *) base=$HOME/$base ;; esac
    [ -e "$base" ] || { mkdir -p "\${base%/*}" && mkdir -m 700 "$base" && : >"$base/${FOLDER_MARKER}"; }
    [ -O "$base" ] && [ -f "$base/${FOLDER_MARKER}" ] && mkdir -p "$base/${copy}" || ${fail('folder')}
    base=$(CDPATH= cd "$base" >/dev/null && pwd -P)
    case $base in *[!A-Za-z0-9@+./_-]*) ${fail('name')} ;; esac
    for name in ${UTILITIES}; do command -v $name >/dev/null || { echo $name; ${fail('utilities')}; }; done
    export WARPBENCH_FOLDER="$base/${copy}"
    exec /bin/sh -c "$1" <&7 >&8 7<&- 8>&-`;
  // `module` exists only in a login shell, and is written for bash. Login scripts must not read what is the session's.
  const shell = setup ? '"$(command -v bash || echo /bin/sh)" -l' : '/bin/sh';
  return `exec ${shell} -c ${quoteForShell(start)} warpbench ${quoteForShell(sessionScript())} 7<&0 8>&1 </dev/null >&2\n`;
}

/** Undefined if the status is not one of the script's own. */
export function bootstrapFailure(host: string, status: number | null, log: string): UserError | undefined {
  const kind = (Object.keys(STATUSES) as (keyof typeof STATUSES)[]).find((name) => STATUSES[name] === status);
  if (!kind) return undefined;
  const [cause, fix] = explanations(settingsFile())[kind];
  const message = sentences(t`${host} cannot be used.`, cause);
  return new UserError(`remote-${kind}`, `${message}\n${log.trim().slice(-600)}`.trim(), { fix });
}
