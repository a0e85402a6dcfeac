import "../js/requests.js";
import "../js/dialogs.js";
import "../js/menus.js";
import "../js/tabs.js";
import "../js/lookup.js";
import "../js/chips.js";
import "../js/datepicker.js";
import "../js/timepicker.js";
import "../js/forms.js";
import { each, on } from "../js/dom.js";
import { toast } from "../js/toasts.js";

each("[data-submit-at-once]", (marked) => marked.closest("form").requestSubmit());

// A tab that nobody is looking at costs the server nothing.
document.addEventListener("htmx:beforeRequest", (event) => {
  if (document.hidden && event.target.matches("[data-polls]")) event.preventDefault();
});

// The clipboard's own API needs HTTPS, which a studio on a private network may not have.
on("click", "[data-copy]", (button) => {
  document.getElementById(button.dataset.copy).select();
  if (document.execCommand("copy")) toast({ text: "Copied." });
});
