import { on } from "./dom.js";

const DRAG_STARTS_PX = 5;
const menu = document.getElementById("move-menu");
let chosen;

function move(card, to) {
  if (to === card.closest(".board-column").dataset.to) return;
  htmx.ajax("POST", card.dataset.url, { source: card, target: "#dialogs", swap: "beforeend", values: { to } });
}

on("click", ".board-card > button", (button) => {
  chosen = button.parentElement;
  for (const item of menu.querySelectorAll("button")) item.hidden = item.value === chosen.closest(".board-column").dataset.to;
  menu.showPopover({ source: button });
  menu.querySelector("button:not([hidden])").focus();
});

on("click", "#move-menu button", (item) => move(chosen, item.value));

on("pointerdown", ".board-card[data-url]", (card, down) => {
  if (down.button !== 0) return;
  const listening = new AbortController();
  const { signal } = listening;
  const laneAt = ({ clientX, clientY }) => document.elementFromPoint(clientX, clientY)?.closest(".board-column");
  const mark = (lane) => document.querySelectorAll(".board-column").forEach((each) => each.classList.toggle("over", each === lane));
  const finish = (event) => {
    const lane = event.type === "pointerup" && card.classList.contains("dragged") && laneAt(event);
    listening.abort();
    card.classList.remove("dragged");
    card.style.translate = "";
    mark(null);
    if (lane) move(card, lane.dataset.to);
  };
  document.addEventListener("pointermove", (event) => {
    const [dx, dy] = [event.clientX - down.clientX, event.clientY - down.clientY];
    if (Math.hypot(dx, dy) < DRAG_STARTS_PX) return;
    card.classList.add("dragged");
    card.style.translate = `${dx}px ${dy}px`;
    mark(laneAt(event));
  }, { signal });
  document.addEventListener("pointerup", finish, { signal });
  document.addEventListener("pointercancel", finish, { signal });
});
