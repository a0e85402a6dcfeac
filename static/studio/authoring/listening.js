// The studio's side of the recorder.
const aim = ({ type, text, ...target }) => JSON.stringify(target);

/**
 * Calls `onAction(action, {seen, file})` for each action in the framed workplace, in order. `seen` is the
 * text that the page had newly shown before it. Typing is held back until it is over, so call the returned
 * `flush` before you finish: it gives the text of the page as it now is. `onPage(path)` follows each page and
 * request, and `onMissed(why)` anything that could not be recorded.
 */
export function listen(frame, onAction, { onPage = () => {}, onMissed = () => {} } = {}) {
  let held = null;
  let showing = "";
  const flush = () => {
    const last = held;
    held = null;
    if (last) onAction(last.action, { seen: last.seen ?? "", file: last.file });
    return showing;
  };
  window.addEventListener("message", ({ source, origin, data }) => {
    if (source !== frame.contentWindow || origin !== new URL(frame.src).origin) return;
    showing = data.showing ?? showing;
    if (data.page) onPage(data.page);
    if (data.missed) onMissed(data.missed);
    if (data.leaving) flush();
    if (!data.action) return;
    // Each key replaces the one before it, and the first replaces the click that opened the field.
    if (held && data.action.type === "fill" && aim(held.action) === aim(data.action)) data.seen = `${held.seen}\n${data.seen}`.trim();
    else flush();
    held = data;
    if (data.action.type !== "fill" && !data.opening) flush();
  });
  return flush;
}
