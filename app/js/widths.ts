/** Tells an element's width in the next frame, and after each change. Returns what ends that. */
export function observeWidth(element: HTMLElement, tell: (width: number) => void): () => void {
  let frame = 0;
  // A redraw from within the observer would count as a loop, so it waits for the next frame.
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
