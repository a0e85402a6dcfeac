import { each, on } from "../js/dom.js";
import "./keys.js";

const boxes = () => [...document.querySelectorAll(".line > [name=ids]")];

/** Make the toolbar agree with the ticked conversations. */
function showSelection() {
  const list = document.querySelector(".mail-list");
  const ticked = boxes().filter((box) => box.checked);
  const all = ticked.length === boxes().length;
  Object.assign(list.querySelector("[data-check-all]"), { checked: all, indeterminate: !all && ticked.length > 0 });
  const everything = list.querySelector(".everything");
  if (everything) everything.hidden = !all;
  if (everything && !all) everything.control.checked = false;
  for (const item of list.querySelectorAll("[data-label]")) {
    const { label } = item.dataset;
    const having = ticked.filter((box) => box.parentElement.dataset.labels.split(" ").includes(label)).length;
    item.setAttribute("aria-checked", having === ticked.length || (having ? "mixed" : false));
    item.value = `${having === ticked.length ? "unlabel" : "label"}:${label}`;
  }
}

let lastTicked = null;
on("click", ".line > [name=ids]", (box, event) => {
  if (event.shiftKey && lastTicked) {
    const ends = [lastTicked, box].map((end) => boxes().indexOf(end));
    for (const between of boxes().slice(Math.min(...ends), Math.max(...ends))) between.checked = box.checked;
  }
  lastTicked = box;
});
on("change", ".mail-list", showSelection);
// Enter on a box would submit the form by its first button, which archives.
on("keydown", ".mail-list input", (_, event) => event.key === "Enter" && event.preventDefault());
on("click", "[data-select]", (item) => {
  for (const box of boxes()) box.checked = box.parentElement.matches(item.dataset.select);
  showSelection();
});

on("click", ".summary, .trimmed", (button) => button.setAttribute("aria-expanded", button.ariaExpanded !== "true"));
on("click", "[data-expand]", (button) => {
  const expanding = button.lastChild.textContent === "Expand all";
  const summaries = [...document.querySelectorAll(".summary")];
  for (const summary of summaries) summary.setAttribute("aria-expanded", expanding || summary === summaries.at(-1));
  button.lastChild.textContent = expanding ? "Collapse all" : "Expand all";
});

// The list keeps its place while conversations are opened and sorted. Its rows change height, so count rows.
each("[data-list]", (list) => {
  const key = `list:${list.dataset.list}`;
  const height = () => list.firstElementChild.offsetHeight;
  list.scrollTop = Number(sessionStorage.getItem(key)) * height();
  list.querySelector("[aria-current]")?.scrollIntoView({ block: "nearest" });
  window.addEventListener("pagehide", () => sessionStorage.setItem(key, list.scrollTop / height()));
});
