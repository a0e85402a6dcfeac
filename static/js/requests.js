import { meta } from "./dom.js";
import { showWaitingToast, toast } from "./toasts.js";

const ONCE = "button:not([type=button]), [hx-post]:not(form), [hx-target='#dialogs']";
const UNREACHABLE = "Desk can't be reached. Nothing was saved.";
let leaving = false;

function complain(status, type, body) {
  const plain = type?.startsWith("text/plain") && body.length < 500;
  toast({ text: plain ? body : `That didn't work (error ${status}).`, error: true });
}

/** POST fields from a script. Resolves to the response, or to null once a toast has said what failed. */
export function post(url, fields = {}) {
  const send = async () => {
    const response = await fetch(url, {
      method: "POST",
      headers: { "X-Page-Token": meta("page-token"), "HX-Request": "true" },
      body: fields instanceof FormData ? fields : new URLSearchParams(fields),
    }).catch(() => null);
    if (!response) toast({ text: UNREACHABLE, error: true });
    else if (!response.ok) complain(response.status, response.headers.get("Content-Type"), await response.text());
    else if (response.headers.has("HX-Redirect")) location.assign(response.headers.get("HX-Redirect"));
    else if (response.headers.has("HX-Refresh")) location.reload();
    else showWaitingToast();
    return response?.ok ? response : null;
  };
  const sending = send();
  window.settled.hold(sending);
  return sending;
}

document.addEventListener("htmx:configRequest", (event) => {
  event.detail.headers["X-Page-Token"] = meta("page-token");
  // htmx forgets which button submitted a form once that button loses the focus, as a menu's item does.
  const button = event.detail.triggeringEvent?.submitter;
  if (button?.name) event.detail.parameters[button.name] = button.value;
  if (leaving && event.detail.verb !== "get") event.preventDefault();
});

document.addEventListener("htmx:beforeOnLoad", ({ detail: { xhr } }) => {
  if (xhr.getResponseHeader("HX-Redirect") || xhr.getResponseHeader("HX-Refresh")) leaving = true;
});

document.addEventListener("htmx:afterRequest", () => leaving || showWaitingToast());
document.addEventListener("htmx:sendError", () => toast({ text: UNREACHABLE, error: true }));
document.addEventListener("htmx:responseError", ({ detail: { xhr } }) => {
  complain(xhr.status, xhr.getResponseHeader("Content-Type"), xhr.responseText);
});

// A double click saves once: its second click, and any write while the page is leaving, are dropped.
document.addEventListener("click", (event) => {
  if (event.detail < 2 || !event.target.closest(ONCE)) return;
  event.preventDefault();
  event.stopPropagation();
}, true);

window.addEventListener("submit", (event) => {
  if (event.defaultPrevented || event.target.getAttribute("method") !== "post") return;
  if (leaving) event.preventDefault();
  leaving = true;
});

window.addEventListener("pageshow", (event) => event.persisted && location.reload());
