import { changed, each, element, fromTemplate, meta } from "./dom.js";

// Days are UTC midnights, and today is the server's: the browser's clock and zone play no part.
const day = (year, month, date) => new Date(Date.UTC(year, month, date));
const format = (date, options) => date.toLocaleDateString("en-US", { timeZone: "UTC", ...options });
const shifted = (date, days) => day(date.getUTCFullYear(), date.getUTCMonth(), date.getUTCDate() + days);
const today = () => new Date(meta("today"));
const same = (one, other) => one.getTime() === other?.getTime();

export const formatDate = (date) => format(date, { month: "short", day: "numeric", year: "numeric" });

export function parseDate(text) {
  if (!/\d{4}/.test(text)) return null;
  const date = new Date(/^\d{4}-\d\d-\d\d$/.test(text.trim()) ? text.trim() : `${text} UTC`);
  return Number.isNaN(date.getTime()) ? null : date;
}

each(".date", (control) => {
  const input = control.querySelector("input");
  const popover = control.querySelector("[popover]");
  let month;

  const choose = (date) => {
    input.value = formatDate(date);
    popover.hidePopover();
    input.focus();
    changed(input);
  };
  const draw = (around) => {
    month = day(around.getUTCFullYear(), around.getUTCMonth(), 1);
    const chosen = parseDate(input.value);
    const cells = ["Su", "Mo", "Tu", "We", "Th", "Fr", "Sa"].map((name) => element("span", { "aria-hidden": "true" }, name));
    for (let date = month; date.getUTCMonth() === month.getUTCMonth(); date = shifted(date, 1)) {
      const button = element("button", {
        type: "button",
        "aria-label": format(date, { dateStyle: "full" }),
        "aria-pressed": same(date, chosen) && "true",
        "aria-current": same(date, today()) && "date",
      }, String(date.getUTCDate()));
      button.style.gridColumn = date.getUTCDay() + 1;
      button.addEventListener("click", choose.bind(null, date));
      button.addEventListener("keydown", walk.bind(null, date));
      cells.push(button);
    }
    popover.querySelector("strong").textContent = format(month, { month: "long", year: "numeric" });
    popover.querySelector(".days").replaceChildren(...cells);
  };
  const walk = (from, event) => {
    const step = { ArrowLeft: -1, ArrowRight: 1, ArrowUp: -7, ArrowDown: 7 }[event.key];
    if (!step) return;
    event.preventDefault();
    const to = shifted(from, step);
    draw(to);
    popover.querySelectorAll(".days button")[to.getUTCDate() - 1].focus();
  };

  popover.addEventListener("opening", () => {
    popover.replaceChildren(fromTemplate("datepicker-template"));
    draw(parseDate(input.value) ?? today());
  });
  popover.addEventListener("click", ({ target }) => {
    const months = target.closest("[data-months]")?.dataset.months;
    if (months) draw(day(month.getUTCFullYear(), month.getUTCMonth() + Number(months), 1));
    if (target.closest("[data-today]")) choose(today());
  });
});
