// `await window.settled()` returns once the page has finished reacting: it is loaded, and no htmx
// request, swap, debounce, held promise or navigation is pending. If the page is being left it never
// returns, so ask the next page. Load this before any other script.
(() => {
  const LONGEST_DEBOUNCE_MS = 500;
  const startTimer = window.setTimeout.bind(window);
  const stopTimer = window.clearTimeout.bind(window);
  const held = new Set();
  const timers = new Map();
  let arrive = () => {};

  function hold(promise) {
    const done = Promise.allSettled([promise]).then(() => held.delete(done));
    held.add(done);
    return promise;
  }

  function holdUntilCalled() {
    let release;
    hold(new Promise((resolve) => (release = resolve)));
    return release;
  }

  const holdUntil = (target, type) => target.addEventListener(type, holdUntilCalled(), { once: true });
  const nextTask = () => new Promise((resolve) => startTimer(resolve));
  const nextFrame = () => document.hidden || new Promise(requestAnimationFrame);

  function releaseTimer(id) {
    timers.get(id)?.();
    timers.delete(id);
  }

  // htmx announces neither its trigger delays nor its swap delays. Only timers that an event starts
  // are held, so a timer that restarts itself can't keep the page busy for ever.
  window.setTimeout = (callback, delay = 0, ...rest) => {
    if (!window.event || delay > LONGEST_DEBOUNCE_MS || typeof callback !== "function") {
      return startTimer(callback, delay, ...rest);
    }
    const id = startTimer(() => {
      releaseTimer(id);
      callback(...rest);
    }, delay);
    timers.set(id, holdUntilCalled());
    return id;
  };
  window.clearTimeout = (id) => {
    releaseTimer(id);
    stopTimer(id);
  };

  if (document.readyState !== "complete") holdUntil(window, "load");
  document.addEventListener("htmx:beforeSend", ({ detail }) => holdUntil(detail.xhr, "loadend"), true);
  // A form starts its navigation one task after it is submitted.
  document.addEventListener("submit", () => hold(nextTask()), true);

  window.navigation?.addEventListener("navigate", (event) => {
    if (event.destination.sameDocument || event.downloadRequest !== null) return;
    if (!event.destination.url.startsWith("http")) return;
    arrive();
    arrive = holdUntilCalled();
    event.signal.addEventListener("abort", arrive);
  });
  window.addEventListener("pageshow", (event) => event.persisted && arrive());

  window.settled = async () => {
    do {
      await Promise.all(held);
      await document.fonts.ready;
      // Focus, scroll and a dialog's close are delivered with the next frame.
      await nextFrame();
      await nextTask();
    } while (held.size);
  };
  window.settled.hold = hold;
  // A page is not told when its navigation ends in a download or a 204. Whoever drives it can say so.
  window.settled.stayed = () => arrive();
})();
