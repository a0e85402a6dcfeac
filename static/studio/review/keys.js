// Single keys work while nothing is being typed. An element with data-key="x" answers to that key.
const TYPING = "input:not([type=checkbox]), textarea, select, dialog, [popover]:not(#toasts), [contenteditable=true]";

export function onKey(handler) {
  document.addEventListener("keydown", (event) => {
    if (event.ctrlKey || event.metaKey || event.altKey || event.defaultPrevented || event.target.closest(TYPING)) return;
    if (handler(event.key.length === 1 ? event.key.toLowerCase() : event.key, event)) event.preventDefault();
  });
}

onKey((key, { repeat }) => {
  // A key that is held down must not mark one episode after another.
  if (repeat && key.length === 1) return false;
  const control = document.querySelector(key === "u" ? ".toast [hx-post]" : `[data-key="${CSS.escape(key)}"]`);
  if (control?.matches("input")) control.focus();
  else control?.click();
  return Boolean(control);
});
