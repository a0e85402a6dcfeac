// The event dialogs open from any page, so this is loaded everywhere.
import { on } from "../js/dom.js";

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
