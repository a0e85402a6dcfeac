import { on } from "../../js/dom.js";
import { toast } from "../../js/toasts.js";

const form = document.getElementById("importing");
const outcome = document.getElementById("outcome");

// Import sends the form again, so a preview of other files or options must not stay beside it.
form.addEventListener("input", () => outcome.replaceChildren());

form.addEventListener("htmx:confirm", (event) => {
  const size = [...form.elements.sources.files].reduce((sum, file) => sum + file.size, 0);
  if (event.target !== form || size <= Number(form.dataset.maxBytes)) return;
  event.preventDefault();
  toast({ text: form.dataset.tooLarge, error: true });
});

on("click", "[data-add-to]", (button) => {
  const list = form.elements[button.dataset.addTo];
  list.value = [list.value.trim(), button.value].filter(Boolean).join(", ");
  document.getElementById("importing-options").open = true;
  form.requestSubmit();
});

outcome.addEventListener("htmx:afterSwap", () => {
  if (outcome.querySelector("[data-imported]")) form.elements.sources.value = "";
});
