/** The properties for what a project uses from outside, and for what happens around its build. */
import { t } from './i18n';
import { choice, list, text, toggle } from './property-types';

export const DEPENDENCIES = {
  packages: list('library', {
    page: 'Libraries',
    label: t`Packages`,
    help: t`The toolkit's libraries, any that pkg-config knows, or the folder of a header-only one, such as ../NumCpp.`,
    scope: 'target',
  }),
  references: list('path', {
    page: 'Libraries',
    label: t`Project References`,
    help: t`Folders or project files that are built first. A library among them is linked, and its headers are found.`,
    visualStudio: 'ProjectReference',
    scope: 'target',
  }),
};

export const STEPS = {
  'build.before': list('command', {
    page: 'Build Steps',
    label: t`Before the Build`,
    help: t`Shell commands that run in the project's folder before every build. A check never runs them.`,
    visualStudio: 'PreBuildEvent',
    scope: 'target',
  }),
  'build.after': list('command', {
    page: 'Build Steps',
    label: t`After the Build`,
    help: t`Shell commands that run after every successful build. $(TargetPath) is the file that was built.`,
    visualStudio: 'PostBuildEvent',
    scope: 'target',
  }),
  'build.stepsEnabled': toggle({
    page: 'Build Steps',
    label: t`Run Build Steps`,
    help: t`Off keeps the commands and runs none. An imported project starts that way.`,
    visualStudio: 'PostBuildEventUseInBuild',
    scope: 'target',
    default: true,
  }),
};

export const MEX = {
  'mex.host': choice(['auto', 'matlab', 'octave'], {
    page: 'Libraries',
    label: t`MEX Host`,
    help: t`What a MEX file is built for, and what runs .m files. auto is MATLAB if it is installed, else Octave.`,
    scope: 'target',
    default: 'auto',
  }),
  'mex.release': text('text', {
    page: 'Libraries',
    label: t`MATLAB Release`,
    help: t`Such as R2024a. Empty means the one on PATH, else the newest.`,
    scope: 'target',
  }),
};
