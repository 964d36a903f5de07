/** Moves the keyboard between the parts of the window, also out of editors and terminals, which keep Tab. */
const PANES = '.toolbar, .workbench > .banner, .dock, .editor-group, #sidePane, .status-bar, .notification';

/** Where to land in a pane, best first. */
const LANDINGS = [
  '.inputarea, .xterm-helper-textarea, .viewer-surface, .custom-page :is(input, [tabindex="0"])',
  '.dock-page :is(input, button, [tabindex="0"])',
  'input, button, [tabindex="0"]',
];

function enter(pane: Element): boolean {
  const candidates = LANDINGS.flatMap((selector) => [...pane.querySelectorAll<HTMLElement>(selector)]);
  // What is hidden, inert or disabled refuses the focus.
  return candidates.some((element) => {
    element.focus();
    return pane.contains(document.activeElement);
  });
}

export function focusNextPane(step: 1 | -1): void {
  const panes = [...document.querySelectorAll(PANES)];
  if (step < 0) panes.reverse();
  const current = panes.findIndex((pane) => pane.contains(document.activeElement));
  [...panes.slice(current + 1), ...panes.slice(0, Math.max(0, current))].some(enter);
}
