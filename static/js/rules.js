import { each, element } from "./dom.js";

function follow(input, name, update) {
  const leader = input.form.elements[name];
  leader.addEventListener("change", () => update(leader.value));
  update(leader.value);
}

each("[data-required-when]", (input) => {
  const { on, values } = JSON.parse(input.dataset.requiredWhen);
  const star = input.labels[0].appendChild(element("span", { class: "required", "aria-hidden": "true" }, "*"));
  follow(input, on, (value) => {
    input.required = values.includes(value);
    star.hidden = !input.required;
  });
});

each("select[data-depends]", (select) => {
  const { on, options } = JSON.parse(select.dataset.depends);
  const every = [...select.options];
  follow(select, on, (value) => {
    const chosen = select.value;
    select.replaceChildren(...every.filter((option) => !option.value || options[value]?.includes(option.value)));
    select.selectedIndex = Math.max([...select.options].findIndex((option) => option.value === chosen), 0);
  });
});
