/** On Windows, the folder on the path has only a batch file, which starts the second. */
export const PROFILER_NAMES = ['ncu', 'target/windows-desktop-win7-x64/ncu'];
