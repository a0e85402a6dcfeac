// Steps through an episode. The step is in the URL, so that it can be linked to.
import { on } from "../../js/dom.js";
import { onKey } from "./keys.js";

const viewer = document.getElementById("viewer");
const cells = [...viewer.querySelectorAll(".filmstrip > a")];
let current = 0;

function show(index) {
  current = Math.max(0, Math.min(index, cells.length - 1));
  const cell = cells[current];
  for (const part of viewer.querySelectorAll("[data-frame]")) part.hidden = part.dataset.frame !== cell.dataset.number;
  for (const each of cells) each.ariaCurrent = each === cell ? "step" : null;
  viewer.querySelector("[data-move='-1']").disabled = current === 0;
  viewer.querySelector("[data-move='1']").disabled = current === cells.length - 1;
  document.getElementById("take-over").action = cell.dataset.takeOver;
  cell.scrollIntoView({ block: "nearest", inline: "center" });
}

function move(index) {
  show(index);
  history.replaceState(null, "", cells[current].hash);
}

function view(name) {
  viewer.dataset.view = name;
  for (const button of viewer.querySelectorAll("[data-show]")) button.ariaPressed = button.dataset.show === name;
}

if (cells.length) {
  const follow = () => show(cells.findIndex((cell) => cell.hash === location.hash));
  follow();
  window.addEventListener("hashchange", follow);
  on("click", ".filmstrip > a", (cell, event) => {
    event.preventDefault();
    move(cells.indexOf(cell));
  });
  on("click", "[data-move]", (button) => move(current + Number(button.dataset.move)));
  on("click", "[data-show]", (button) => view(button.dataset.show));
  on("htmx:afterSwap", ".viewer-tree", (tree) => tree.querySelector("mark")?.scrollIntoView({ block: "center" }));
  onKey((key) => {
    if (key === "Home" || key === "End") move(key === "Home" ? 0 : cells.length);
    else if (key === "t") viewer.querySelector("[data-show][aria-pressed=false]")?.click();
    else return false;
    return true;
  });
}
