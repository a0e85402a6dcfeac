import { changed, each } from "./dom.js";
import { fetchOptions, Listbox } from "./listbox.js";

each(".lookup", (lookup) => {
  const input = lookup.querySelector("[role=combobox]");
  const chosen = lookup.querySelector("[type=hidden]");
  const set = (value) => {
    if (chosen.value === value) return;
    chosen.value = value;
    lookup.toggleAttribute("data-chosen", value !== "");
    changed(chosen);
  };
  const choose = ({ value, label }) => {
    input.value = label;
    set(String(value));
  };
  const list = new Listbox(input, { source: (text) => fetchOptions(lookup.dataset.source, text), choose });
  input.addEventListener("input", () => set(""));
  input.addEventListener("keydown", (event) => event.key === "Enter" && list.open && event.preventDefault());
  lookup.querySelector("button").addEventListener("click", () => {
    choose({ value: "", label: "" });
    input.focus();
  });
});
