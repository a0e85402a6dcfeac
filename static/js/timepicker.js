import { changed, each } from "./dom.js";
import { Listbox } from "./listbox.js";

const STEP_MINUTES = 30;

export function formatTime(minutes) {
  const hour = Math.floor(minutes / 60) % 24;
  return `${hour % 12 || 12}:${String(minutes % 60).padStart(2, "0")} ${hour < 12 ? "AM" : "PM"}`;
}

/** Minutes after midnight, or null. */
export function parseTime(text) {
  const [, hour, minute = 0, half] = text.trim().match(/^(\d\d?)(?:[:.]?(\d\d))?\s*(?:([ap])\.?m?\.?)?$/i) ?? [];
  if (hour === undefined) return null;
  return (half ? (hour % 12) + (half.toLowerCase() === "p" ? 12 : 0) : Number(hour)) * 60 + Number(minute);
}

each(".time input", (input) => {
  const source = (text) => {
    const near = Math.floor((parseTime(text) ?? 9 * 60) / STEP_MINUTES);
    const option = (_, index) => ({ label: formatTime(index * STEP_MINUTES), near: index === near });
    return Array.from({ length: (24 * 60) / STEP_MINUTES }, option);
  };
  const choose = ({ label }) => {
    input.value = label;
    changed(input);
  };
  const list = new Listbox(input, { source, choose });
  // Someone who types a time needs no list over the next field.
  input.addEventListener("input", () => list.close());
});
