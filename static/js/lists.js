import { each, on } from "./dom.js";

on("click", ".sort", (button) => location.assign(button.dataset.href));
on("dblclick", ".rows tbody tr", (row) => row.querySelector("[hx-get]")?.click());
each("tr.editing", (row) => row.querySelector("[aria-invalid=true], input[type=text], select")?.focus());

each(".selection", (bar) => {
  const every = bar.querySelector("[name=every]");
  const widen = bar.querySelector("[data-every]");
  const show = (all) => {
    const boxes = [...document.getElementsByName("ids")];
    const ticked = boxes.filter((box) => box.checked).length;
    every.value = all ? "1" : "";
    bar.querySelector("b").textContent = all ? `All ${bar.dataset.matches} matches selected` : `${ticked} selected on this page`;
    document.querySelector("[data-check-all]").checked = ticked === boxes.length;
    if (widen) widen.hidden = all || ticked < boxes.length;
  };
  on("change", ".pick input", () => show(false));
  widen?.addEventListener("click", () => show(true));
});
