import { each, on } from "./dom.js";

on("change", "[data-submit-on-change]", (control) => control.closest("form").requestSubmit());

// A box with data-check-all="ids" ticks every box named ids.
on("change", "[data-check-all]", (all) => {
  for (const box of document.getElementsByName(all.dataset.checkAll)) box.checked = all.checked;
});

each("main [aria-invalid=true]", (input) => input.form?.querySelector("[aria-invalid=true]").focus());
