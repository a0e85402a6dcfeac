/** Handle an event on whatever matches the selector, now or after a swap. */
export function on(type, selector, handler) {
  document.addEventListener(type, (event) => {
    const match = event.target.closest?.(selector);
    if (match) handler(match, event);
  });
}

/** Set up each match once, whether it came with the page or with a swap. */
export function each(selector, setUp) {
  const done = new WeakSet();
  const scan = () => {
    for (const match of document.querySelectorAll(selector)) {
      if (done.has(match)) continue;
      done.add(match);
      setUp(match);
    }
  };
  scan();
  document.addEventListener("htmx:load", scan);
}

let pressed = false;
for (const type of ["pointerdown", "pointerup", "pointercancel"]) {
  addEventListener(type, () => (pressed = type === "pointerdown"), true);
}

/** Do something that moves the page, but not from under a click that has begun. */
export function afterPress(work) {
  if (!pressed) return work();
  const waiting = new AbortController();
  const released = () => {
    waiting.abort();
    work();
  };
  for (const type of ["pointerup", "pointercancel"]) addEventListener(type, released, { capture: true, signal: waiting.signal });
}

/** Build an element. Strings become text, never markup. */
export function element(tag, attributes = {}, ...children) {
  const made = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (value !== false && value != null) made.setAttribute(name, value);
  }
  made.append(...children.filter(Boolean));
  return made;
}

export const meta = (name) => document.querySelector(`meta[name="${name}"]`).content;
export const fromTemplate = (id) => document.getElementById(id).content.firstElementChild.cloneNode(true);
export const changed = (input) => input.dispatchEvent(new Event("change", { bubbles: true }));
