/** Given this switch, the app writes the line to its standard output once it has a window. */
export const ANNOUNCE_SWITCH = 'announce-start';
export const STARTED_LINE = 'Warpbench has started.\n';

/** More words for the command line, as JSON, where a shell stands between it and the app. */
export const WORDS_VARIABLE = 'WARPBENCH_WORDS';
