// Stops a double-click from triggering a second, unintended action.
/** The shortest time in which a person can see a new control and click it on purpose. */
const REACTION_MS = 300;
const SAME_SPOT_PX = 6;
/** Controls that change the history, and that an earlier click can move under the pointer. */
const IN_MOVING_ROWS = ".outcomes *, .attempts *";

/**
 * A click may reorder a list or open a dialog, so the second click of a double-click can land on something that the
 * user never saw. That click is dropped, and so is a second one on the same button, unless it has `data-repeats`.
 */
export function dropSecondClicks(): void {
  let first: { control: Element | null; event: MouseEvent } | undefined;
  const guard = (event: MouseEvent): void => {
    // Clicks from the keyboard or a script have a click count of 0.
    if (event.detail === 0 || !(event.target instanceof Element)) return;
    const control = event.target.closest("button, label, summary, a");
    const isQuick =
      first !== undefined &&
      event.timeStamp - first.event.timeStamp < REACTION_MS &&
      Math.hypot(event.clientX - first.event.clientX, event.clientY - first.event.clientY) < SAME_SPOT_PX;
    // Some phones report a click count of 1 for every tap, even a quick second one.
    const isSecond = event.detail > 1 || (isQuick && event instanceof PointerEvent && event.pointerType === "touch");
    const isUnseen = control !== first?.control && (isSecond || (isQuick && control?.matches(IN_MOVING_ROWS)));
    const isRepeat = isSecond && control?.matches("button:not([data-repeats])");
    if (control && (isUnseen || isRepeat)) {
      event.preventDefault();
      event.stopImmediatePropagation();
    } else {
      first = { control, event };
    }
  };
  window.addEventListener("click", guard, { capture: true });
}
