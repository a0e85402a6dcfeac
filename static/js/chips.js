import { afterPress, changed, each, fromTemplate } from "./dom.js";
import { fetchOptions, Listbox } from "./listbox.js";

const ADDRESS = /^[^\s@<>,;]+@[^\s@<>,;]+\.[^\s@<>,;]+$/;
const ENTRIES = /(?:"[^"]*"|[^,;\n])+/g;

function typedAddresses(text) {
  return (text.match(ENTRIES) ?? []).flatMap((entry) => {
    const named = entry.match(/^(.*)<(.+)>\s*$/);
    if (named) return { value: named[2].trim(), label: named[1].replaceAll('"', "").trim() || named[2] };
    const words = entry.trim().replace(/^mailto:/i, "").split(/\s+/);
    const values = words.every((word) => ADDRESS.test(word)) ? words : [words.join(" ")];
    return values.filter(Boolean).map((value) => ({ value, label: value }));
  });
}

each(".chips", (chips) => {
  const input = chips.querySelector("[role=combobox]");
  const { name, source, domain } = chips.dataset;
  const addresses = "addresses" in chips.dataset;
  const values = () => [...chips.querySelectorAll("[type=hidden]")].map((hidden) => hidden.value);

  const add = ({ value, label }) => {
    if (values().includes(String(value))) return;
    const chip = fromTemplate("chip-template");
    const invalid = addresses && !ADDRESS.test(value);
    const outside = addresses && domain && !value.toLowerCase().endsWith(`@${domain}`);
    const flag = invalid ? " (not an address)" : outside ? " (external)" : "";
    if (flag) chip.classList.add(invalid ? "tone-red" : "tone-amber");
    if (addresses) chip.title = value;
    chip.querySelector("span").textContent = label + flag;
    chip.querySelector("button").setAttribute("aria-label", `Remove ${label}`);
    Object.assign(chip.querySelector("input"), { name, value });
    input.before(chip);
  };
  const accept = (options) => {
    options.forEach(add);
    input.value = "";
    changed(input);
  };
  const commit = () => {
    list.close();
    if (addresses && input.value.trim()) accept(typedAddresses(input.value));
  };
  const remove = (chip) => {
    chip?.remove();
    changed(input);
  };
  const list = new Listbox(input, {
    anchor: chips,
    empty: addresses ? "" : "No matches",
    openOnClick: !addresses,
    source: async (text) => (source ? await fetchOptions(source, text) : []).filter(({ value }) => !values().includes(String(value))),
    choose: (option) => accept([option]),
  });

  JSON.parse(chips.dataset.chosen).forEach(add);
  input.addEventListener("blur", () => afterPress(commit));
  input.addEventListener("keydown", (event) => {
    if (event.defaultPrevented || event.ctrlKey || event.metaKey) return;
    if (event.key === "Backspace" && !input.value) remove([...chips.querySelectorAll(".chip")].at(-1));
    if (event.key === "Enter" || (addresses && [",", ";"].includes(event.key) && input.value.includes("@"))) {
      event.preventDefault();
      if (addresses) commit();
    }
  });
  chips.addEventListener("click", ({ target }) => {
    if (target.closest(".chip button")) remove(target.closest(".chip"));
    input.focus();
  });
});
