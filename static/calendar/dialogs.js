// The event dialogs open from any page, so this is loaded everywhere.
import { each, on } from "../js/dom.js";
import { formatTime, parseTime } from "../js/timepicker.js";

// An event keeps its length when its start is changed.
each(".event-editor", (editor) => {
  const [start, end] = ["start_time", "end_time"].map((name) => editor.querySelector(`[name=${name}]`));
  const minutes = (input) => parseTime(input.value) ?? NaN;
  let length;
  const measure = () => (length = minutes(end) - minutes(start));
  const follow = () => {
    const ends = minutes(start) + length;
    if (length > 0 && ends < 24 * 60) end.value = formatTime(ends);
  };
  measure();
  for (const type of ["input", "change"]) {
    start.addEventListener(type, follow);
    end.addEventListener(type, measure);
  }
});

// Once Find a time is open, it follows the editor's fields.
on("change", ".event-editor", (editor) => {
  if (editor.querySelector(".find-a-time > *")) htmx.trigger(editor.querySelector("[data-find-a-time]"), "refresh");
});

document.addEventListener("htmx:afterRequest", ({ detail: { elt, successful, requestConfig } }) => {
  if (successful && elt.matches("[data-replaces]")) elt.closest("dialog")?.close();
  if (elt.matches("[data-find-a-time]") && requestConfig.triggeringEvent.type === "click") {
    elt.closest("form").querySelector(".find-a-time").scrollIntoView({ block: "nearest" });
  }
});
