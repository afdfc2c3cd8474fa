/** Calls `tell` with an element's width in the next frame and after each resize. Returns a function that stops it. */
export function observeWidth(element: HTMLElement, tell: (width: number) => void): () => void {
  let frame = 0;
  // Wait for the next frame: the browser reports a redraw inside a ResizeObserver callback as a loop error.
  const observer = new ResizeObserver(() => {
    cancelAnimationFrame(frame);
    frame = requestAnimationFrame(() => tell(element.clientWidth));
  });
  observer.observe(element);
  return () => {
    cancelAnimationFrame(frame);
    observer.disconnect();
  };
}
