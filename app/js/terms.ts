// Tooltips that explain technical terms.
const GAP_PX = 6;

/** Shows an element's `data-term` text in a tooltip when the element is hovered over, tapped or focused. */
export function explainTerms(): void {
  const tip = Object.assign(document.createElement("div"), { id: "term-tip", popover: "manual", role: "tooltip" });
  document.body.append(tip);
  let explained: HTMLElement | undefined;

  const hide = (): void => {
    if (!explained) return;
    explained.removeAttribute("aria-describedby");
    explained = undefined;
    tip.hidePopover();
  };
  const follow = ({ target, type }: Event): void => {
    const term = target instanceof Element ? target.closest<HTMLElement>("[data-term]") : null;
    // Keep a focused term's tooltip open: on a touch screen, anything that moves under the last tap gets a mouseover.
    const isHeld = !term && type === "mouseover" && explained?.matches(".term:focus, .help:focus");
    if (term === explained || isHeld) return;
    hide();
    if (!term) return;
    explained = term;
    term.setAttribute("aria-describedby", tip.id);
    tip.textContent = term.dataset.term ?? "";
    tip.showPopover();
    place();
  };
  const place = (): void => {
    if (!explained) return;
    const { left, top, bottom } = explained.getBoundingClientRect();
    const fitsBelow = bottom + tip.offsetHeight + GAP_PX < innerHeight;
    tip.style.left = `${Math.max(GAP_PX, Math.min(left, innerWidth - tip.offsetWidth - GAP_PX))}px`;
    tip.style.top = `${fitsBelow ? bottom + GAP_PX : top - tip.offsetHeight - GAP_PX}px`;
  };

  for (const type of ["mouseover", "focusin", "click"]) addEventListener(type, follow);
  addEventListener("scroll", place, { capture: true });
  addEventListener("keydown", ({ key }) => key === "Escape" && hide());
}
