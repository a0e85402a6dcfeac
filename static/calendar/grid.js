// Click a slot to create an event; drag an event to move it, or its lower edge to resize it.
import { openDialog } from "../js/dialogs.js";
import { each, on } from "../js/dom.js";
import { post } from "../js/requests.js";

const SNAP = 15;
const DAY = 24 * 60;
const DEAD_ZONE = 4;
let drag = null;
let justDragged = false;

each(".week", (week) => (week.scrollTop = week.querySelector(".slot").offsetHeight * 7.5));

on("click", "[data-slot]", (slot, event) => {
  if (event.target.closest(".event, a")) return;
  const query = new URLSearchParams({ date: slot.closest("[data-date]").dataset.date });
  const kind = slot.dataset.slot;
  const { top, height } = slot.getBoundingClientRect();
  if (kind === "all_day") query.set("all_day", "");
  else if (kind === "day") query.set("start", 9 * 60);
  // Just past the middle, so that a click on the very centre means the hour.
  else query.set("start", kind * 60 + (event.clientY - top > height * 0.55 ? 30 : 0));
  openDialog(`/calendar/new/?${query}`);
});

on("pointerdown", "[data-move]", (block, event) => {
  if (event.button) return;
  const read = (name) => Number(block.style.getPropertyValue(name));
  const date = block.closest("[data-date]").dataset.date;
  const from = { date, start: read("--top"), end: read("--top") + read("--minutes") };
  const resizing = event.target.matches(".event-grip");
  drag = { block, resizing, from, to: from, x: event.clientX, y: event.clientY, moved: false };
});

function dayAt(x, y, timed) {
  return [...document.querySelectorAll(timed ? ".week-column" : ".week-day, .month-day")].find((day) => {
    const box = day.getBoundingClientRect();
    return x >= box.left && x < box.right && (!day.matches(".month-day") || (y >= box.top && y < box.bottom));
  });
}

document.addEventListener("pointermove", ({ clientX: x, clientY: y }) => {
  if (!drag || (!drag.moved && Math.hypot(x - drag.x, y - drag.y) < DEAD_ZONE)) return;
  const { block, from, resizing } = drag;
  const timed = block.matches(".timed");
  const day = resizing ? null : dayAt(x, y, timed);
  drag.moved = true;
  drag.to = { ...from, date: day?.dataset.date ?? drag.to.date };
  drag.ghost ??= Object.assign(block.cloneNode(true), { inert: true, className: `${block.className} ghost` });
  if (timed) {
    const perMinute = block.parentElement.offsetHeight / DAY;
    const wanted = Math.round((y - drag.y) / perMinute / SNAP) * SNAP;
    const shift = Math.min(Math.max(wanted, resizing ? from.start + SNAP - from.end : -from.start), DAY - from.end);
    Object.assign(drag.to, { start: from.start + (resizing ? 0 : shift), end: from.end + shift });
    drag.ghost.style.cssText = `--top: ${drag.to.start}; --minutes: ${drag.to.end - drag.to.start}`;
  }
  (day?.querySelector(".week-all-day") ?? day ?? drag.ghost.parentElement ?? block.parentElement).append(drag.ghost);
});

document.addEventListener("pointerup", () => {
  const ended = drag;
  drag = null;
  if (!ended?.moved) return;
  justDragged = true;
  setTimeout(() => (justDragged = false));
  ended.ghost.remove();
  if (JSON.stringify(ended.from) === JSON.stringify(ended.to)) return;
  const { block, to } = ended;
  const url = `${block.dataset.move}&${new URLSearchParams(block.matches(".timed") ? to : { date: to.date })}`;
  if ("asks" in block.dataset) openDialog(url);
  else post(url);
});

document.addEventListener("click", (event) => justDragged && event.stopPropagation(), true);
