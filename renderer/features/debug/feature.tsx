import type { SourceLine } from '../../../protocol/debug';
import { t, tAs } from '../../../protocol/i18n';
import { useActiveEditor } from '../../editor/editors';
import { monaco } from '../../editor/monaco';
import { request } from '../../ipc';
import { shortcutLabel } from '../../shell/commands';
import type { Command, Feature } from '../../shell/feature';
import { showSidebarTab } from '../../shell/layout';
import { IconButton, StatusButton } from '../../ui/controls';
import { attempt } from '../../ui/notifications';
import { chooseThread, editBreakpoint } from './breakpoint-dialog';
import {
  addWatch,
  allBreakpoints,
  cursorLine,
  removeBreakpoints,
  toggleBreakpoint,
  toggleEnabled,
} from './breakpoints';
import { DebugConsole } from './console';
import { DebugView } from './debug-view';
import { trackGutters } from './gutter';
import { selectedExpression, showValuesOnHover } from './hover';
import { trackPictures, viewAsImage } from './pictures';
import { continueProgram, isDebugging, isPaused, startDebugging, step, trackDebugger, useDebug } from './store';

const menu = (group: number) => ({ name: 'Run', group }) as const;
const expressionInEditor = () => selectedExpression(useActiveEditor.getState().editor);

const atCursor = (run: (place: SourceLine) => unknown) => ({
  enabled: () => cursorLine() !== undefined,
  run() {
    const place = cursorLine();
    return place && run(place);
  },
});

const START: Command = {
  id: 'debug.start',
  title: t`Start Debugging`,
  shortcut: 'Alt+F5',
  // Whoever has set a breakpoint expects to stop at it. Ctrl+F5 still runs without the debugger.
  borrows: { shortcut: 'F5', when: () => !isDebugging() && allBreakpoints().some(({ enabled }) => enabled) },
  menu: menu(1),
  enabled: () => !isDebugging(),
  run: () => startDebugging(),
};

/** These have buttons while debugging. They keep their keys during a step, or F10 would open the menu bar. */
const CONTROLS = (
  [
    ['continue', t`Continue`, 'F5', isPaused, () => continueProgram()],
    ['pause', t`Pause`, 'F6', () => isDebugging() && !isPaused(), () => request('debug.pause')],
    ['step-over', t`Step Over`, 'F10', isPaused, () => step('over')],
    ['step-into', t`Step Into`, 'F11', isPaused, () => step('into')],
    ['step-out', t`Step Out`, 'Shift+F11', isPaused, () => step('out')],
    ['restart', t`Restart Debugging`, 'Mod+Shift+F5', isDebugging, () => startDebugging()],
  ] as const
).map(([name, title, shortcut, enabled, run]) => ({
  id: `debug.${name}`,
  icon: `debug-${name}`,
  title,
  shortcut,
  // While the program is paused, F6 moves between the panes again.
  borrows: { shortcut, when: name === 'pause' ? enabled : isDebugging },
  menu: menu(1),
  enabled,
  run,
}));

/** These are in the editor's menu too. */
const IN_EDITOR: Command[] = [
  {
    id: 'debug.runToCursor',
    title: t`Run to Cursor`,
    shortcut: 'Mod+F10',
    menu: menu(1),
    ...atCursor((place) => (isDebugging() ? continueProgram(place) : startDebugging(place))),
  },
  {
    id: 'debug.watch',
    title: t`Add to Watch`,
    shortcut: 'Shift+F9',
    menu: menu(3),
    ...atCursor(() => {
      const expression = expressionInEditor();
      if (expression) addWatch(expression);
      showSidebarTab('debug');
    }),
  },
];

const BREAKPOINT_COMMANDS: Command[] = [
  { id: 'debug.toggleBreakpoint', title: t`Toggle Breakpoint`, shortcut: 'F9', ...atCursor(toggleBreakpoint) },
  {
    id: 'debug.enableBreakpoint',
    title: t`Enable or Disable Breakpoint`,
    shortcut: 'Mod+F9',
    ...atCursor(toggleEnabled),
  },
  { id: 'debug.condition', title: t`Breakpoint Condition…`, shortcut: 'Alt+F9', ...atCursor(editBreakpoint) },
  {
    id: 'debug.stopInThread',
    title: t`Stop in Block and Thread…`,
    ...atCursor((place) => editBreakpoint(place, { isForThread: true })),
  },
  {
    id: 'debug.removeBreakpoints',
    title: t`Remove All Breakpoints`,
    shortcut: 'Mod+Shift+F9',
    enabled: () => allBreakpoints().length > 0,
    run: () => removeBreakpoints(allBreakpoints()),
  },
];

function DebugToolbar() {
  const phase = useDebug((state) => state.phase);
  return (
    <div className="debug-toolbar" role="group" aria-label={t`Debugger`}>
      {(phase === 'idle' ? [{ ...START, icon: 'debug-alt' }] : CONTROLS).map(
        ({ id, icon, title, shortcut, enabled, run }) => (
          <IconButton
            key={id}
            icon={icon}
            label={`${title} (${shortcutLabel(shortcut)})`}
            isDisabled={!enabled?.()}
            onPress={() => attempt(run)}
          />
        ),
      )}
    </div>
  );
}

function DebugStatus() {
  const phase = useDebug((state) => state.phase);
  return phase === 'idle' ? null : (
    <StatusButton icon="debug-alt" tooltip={t`Show the debugger`} onPress={() => showSidebarTab('debug')}>
      {phase === 'paused' ? t`Paused` : t`Debugging`}
    </StatusButton>
  );
}

export const debugFeature: Feature = {
  start() {
    trackGutters();
    trackDebugger();
    trackPictures();
    showValuesOnHover();
    for (const { id, title: label, run } of IN_EDITOR) {
      const precondition = 'editorLangId =~ /^(cuda|cpp|c)$/';
      monaco.editor.addEditorAction({ id, label, precondition, contextMenuGroupId: 'debug', run: () => attempt(run) });
    }
  },
  toolbarItems: [DebugToolbar],
  statusItems: [{ side: 'left', component: DebugStatus }],
  sidebarTabs: [{ id: 'debug', title: tAs('view')`Debug`, component: DebugView }],
  panelTabs: [{ id: 'debug-console', title: t`Debug Console`, component: DebugConsole }],
  commands: [
    START,
    ...CONTROLS,
    ...IN_EDITOR,
    ...BREAKPOINT_COMMANDS.map((command) => ({ ...command, menu: menu(2) })),
    {
      id: 'debug.goToThread',
      title: t`Go to Thread…`,
      menu: menu(3),
      enabled: () => isPaused() && useDebug.getState().stop?.focus !== undefined,
      run: chooseThread,
    },
    {
      id: 'debug.viewAsImage',
      title: t`View as Image…`,
      menu: menu(3),
      enabled: isPaused,
      run: () => viewAsImage(expressionInEditor()),
    },
    {
      id: 'debug.show',
      title: t`Show Debugger`,
      shortcut: 'Mod+Shift+D',
      menu: { name: 'View', group: 1 },
      run: () => showSidebarTab('debug'),
    },
  ],
};
