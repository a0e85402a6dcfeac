import { each } from "./dom.js";
import { fetchOptions, Listbox } from "./listbox.js";

each("form[data-suggest]", (form) => {
  new Listbox(form.querySelector("input"), {
    source: (text) => (text ? fetchOptions(form.dataset.suggest, text) : []),
    choose: ({ value }) => location.assign(value),
    empty: "",
  });
});
