/** Why there are no counters, and what to do about it. */
import type { Fault } from '../../protocol/doctor';
import { t } from '../../protocol/i18n';

export const ON_THE_CPU: Fault = {
  code: 'cpu-device',
  message: t`The CPU device has no GPU counters, and its times say nothing about a GPU.`,
  fix: t`Choose a GPU for throughput, occupancy, stall reasons and the roofline.`,
};

export const NOT_INSTALLED: Fault = {
  code: 'no-profiler',
  message: t`Nsight Compute (ncu) is not installed, so the counters cannot be read.`,
  fix: t`Add Nsight Compute with the CUDA toolkit's installer, or put ncu on PATH.`,
};

const REFUSALS: [pattern: RegExp, fault: Fault][] = [
  [
    /ERR_NVGPUCTRPERM|does not have permission|InsufficientPrivilege/,
    {
      code: 'counters-forbidden',
      message: t`The driver lets only administrators read this GPU's counters.`,
      fix: t`On Linux, have an administrator put "options nvidia NVreg_RestrictProfilingToAdminUsers=0" in a file in /etc/modprobe.d, rebuild the initial ramdisk and reboot. On Windows and WSL, allow it under Developer in the NVIDIA Control Panel. A container needs --cap-add=SYS_ADMIN.`,
    },
  ],
  [
    /driver resource was unavailable|ResourceUnavailable/,
    {
      code: 'counters-busy',
      message: t`Another program is using this GPU's counters.`,
      fix: t`End the other profiler. If it is DCGM, an administrator can run "dcgmi profile --pause".`,
    },
  ],
  [
    /not supported on (?:this )?device|Unsupported GPU|ERR_NVGPU\b/i,
    {
      code: 'profiler-unsupported',
      message: t`This version of Nsight Compute does not support this GPU.`,
      fix: t`Use the Nsight Compute of a toolkit that supports it.`,
    },
  ],
  [
    /LibraryNotLoaded|driver is not compatible|Failed to (?:initialize|load|prepare)/i,
    {
      code: 'profiler-cannot-start',
      message: t`Nsight Compute could not reach the driver's counters.`,
      fix: t`Use a driver at least as new as the toolkit. Some containers, sandboxes and virtual GPUs give no counters at all.`,
    },
  ],
];

const UNKNOWN: Fault = {
  code: 'profiler-failed',
  message: t`Nsight Compute measured nothing.`,
  fix: t`Check the driver with the Doctor. In a terminal, "warpbench profile" shows all that Nsight Compute prints.`,
};

export function explainRefusal(errors: string[]): Fault {
  for (const [pattern, fault] of REFUSALS) {
    const evidence = errors.find((error) => pattern.test(error));
    if (evidence) return { ...fault, evidence };
  }
  return { ...UNKNOWN, evidence: errors[0] };
}
