import { each, fromTemplate, on } from "./dom.js";

const FIRST_INPUT = ".dialog-body :is(input:not([type=hidden]), select, textarea):not(:disabled)";

function show(dialog) {
  dialog.addEventListener("close", () => dialog.remove());
  dialog.showModal();
  const wanted = ["[aria-invalid=true]", "[autofocus]", FIRST_INPUT];
  wanted.map((selector) => dialog.querySelector(selector)).find(Boolean)?.focus();
}

/** Open the dialog that the server renders at this URL. */
export function openDialog(url) {
  return htmx.ajax("GET", url, { source: "#dialogs", target: "#dialogs", swap: "beforeend" });
}

/** Ask in the page, and call back if the answer is yes. */
export function ask({ question, title = "Are you sure?", label = "Confirm" }, onYes) {
  const dialog = fromTemplate("confirm-template");
  dialog.setAttribute("aria-label", title);
  dialog.querySelector("h2").textContent = title;
  dialog.querySelector("p").textContent = question;
  const yes = dialog.querySelector(".btn-danger");
  yes.textContent = label;
  yes.addEventListener("click", () => {
    dialog.close();
    onYes();
  }, { once: true });
  document.body.append(dialog);
  show(dialog);
}

each("#dialogs > dialog", show);
on("click", "dialog [data-close]", (button) => button.closest("dialog").close());

document.addEventListener("htmx:confirm", (event) => {
  const { question, elt, issueRequest } = event.detail;
  if (!question) return;
  event.preventDefault();
  const label = elt.dataset.confirmLabel || elt.getAttribute("aria-label") || elt.textContent.trim();
  ask({ question, label, title: elt.dataset.confirmTitle }, () => issueRequest(true));
});
