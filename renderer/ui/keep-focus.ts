/** A control that goes away under the keyboard would leave the focus nowhere. It goes to what is nearest instead. */
const EDITOR = '.editor-group[data-active] .inputarea';
const CONTROLS = ':is(button, input, [tabindex]):not([tabindex="-1"], [role="separator"])';

function ancestorsOf(element: Element): Element[] {
  return element.parentElement ? [element.parentElement, ...ancestorsOf(element.parentElement)] : [];
}

/** What is hidden, inert or disabled refuses the focus. */
const focusWithin = (place: Element): boolean =>
  [EDITOR, CONTROLS]
    .flatMap((selector) => [...place.querySelectorAll<HTMLElement>(selector)])
    .some((element) => {
      element.focus();
      return document.activeElement === element;
    });

/** Returns the function that stops it. */
export function keepFocus(): () => void {
  const listening = new AbortController();
  const options = { capture: true, signal: listening.signal };
  let usesKeyboard = false;
  window.addEventListener('keydown', () => (usesKeyboard = true), options);
  window.addEventListener('pointerdown', () => (usesKeyboard = false), options);
  window.addEventListener(
    'focusout',
    ({ target, relatedTarget }) => {
      if (!usesKeyboard || relatedTarget || !(target instanceof Element)) return;
      // A drop-down list gives the focus back by itself, a frame late.
      if (target.closest('.select-popup')) return;
      // Now, while the control is still in the page.
      const places = ancestorsOf(target);
      requestAnimationFrame(() => {
        const isGone = !target.checkVisibility({ visibilityProperty: true }) || target.matches(':disabled, [inert] *');
        if (isGone && document.activeElement === document.body) places.some(focusWithin);
      });
    },
    options,
  );
  return () => listening.abort();
}
