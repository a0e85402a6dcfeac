import { element, fromTemplate, on } from "./dom.js";

const { toastCookie: COOKIE = "desk_toast", toastPath: PATH = "/" } = document.documentElement.dataset;
const tray = document.getElementById("toasts");

/** Show a toast in place of the last. It has no timer, so a slow reader sees what a fast one does. */
export function toast({ text, link, label, undo, error }) {
  const made = fromTemplate("toast-template");
  made.classList.toggle("error", Boolean(error));
  const parts = [element("span", {}, text)];
  if (link) parts.push(element("a", { href: link }, label || "View"));
  if (undo) {
    const request = { "hx-post": undo.url, "hx-vals": JSON.stringify(undo.fields), "hx-swap": "none" };
    parts.push(element("button", { type: "button", class: "btn btn-ghost btn-small", ...request }, "Undo"));
  }
  made.prepend(...parts);
  tray.replaceChildren(made);
  htmx.process(made);
  // Showing it again puts it above a dialog that opened since.
  tray.hidePopover();
  tray.showPopover();
}

/** Show the toast that the server left in a cookie, once. */
export function showWaitingToast() {
  const found = document.cookie.split("; ").find((pair) => pair.startsWith(`${COOKIE}=`));
  if (!found) return;
  document.cookie = `${COOKIE}=; max-age=0; path=${PATH}`;
  toast(JSON.parse(decodeURIComponent(found.slice(COOKIE.length + 1))));
}

on("click", ".toast [aria-label=Dismiss]", () => tray.replaceChildren());
showWaitingToast();
