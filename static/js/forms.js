import { each, element, on } from "./dom.js";
import { post } from "./requests.js";

on("change", "[data-submit-on-change]", (control) => (control.form ?? control.closest("form")).requestSubmit());

// A box with data-check-all="ids" ticks every box named ids.
on("change", "[data-check-all]", (all) => {
  for (const box of document.getElementsByName(all.dataset.checkAll)) box.checked = all.checked;
});

each("main [aria-invalid=true]", (input) => input.form?.querySelector("[aria-invalid=true]").focus());

// A form that changes its own shape is sent with a `step`, and the server draws it again.
function redraw(form, step) {
  const marker = element("input", { type: "hidden", name: "step", value: step });
  form.append(marker);
  form.requestSubmit();
  marker.remove();
}

on("click", "[data-step]", (button) => redraw(button.form, button.dataset.step));
on("change", "[data-redraw]", (control) => redraw(control.form, control.name));

on("click", "[data-fold]", (button) => button.setAttribute("aria-expanded", button.ariaExpanded !== "true"));

// A file that a POST returns is saved from a blob, so the page stays where it is.
on("submit", "form[data-download]", (form, event) => {
  event.preventDefault();
  form.closest("dialog")?.close();
  const save = async (response) => {
    if (!response) return;
    const [, download] = response.headers.get("Content-Disposition").match(/filename="(.+)"/);
    element("a", { download, href: URL.createObjectURL(await response.blob()) }).click();
  };
  window.settled.hold(post(form.action, new FormData(form)).then(save));
});

on("change", ".path", (path, { target }) => {
  const hint = path.querySelector("p");
  path.querySelector("[type=submit]").disabled = hint.hidden = target.defaultChecked;
  hint.textContent = [`Not saved yet: ${target.parentElement.textContent.trim()}`, target.dataset.hint].filter(Boolean).join(" · ");
});
