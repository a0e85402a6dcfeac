// A reviewer's labels and note. The findings' own keys are data-key attributes.
import { on } from "../../js/dom.js";
import { post } from "../../js/requests.js";
import { onKey } from "./keys.js";

const CYCLE = { "": "yes", yes: "no", no: "" };
const labels = document.getElementById("labels");
let saving = Promise.resolve();

const given = (row) => row.querySelector("[aria-pressed=true]")?.value ?? "";

function draw(row, met) {
  for (const button of row.querySelectorAll("button")) button.ariaPressed = button.value === met;
}

function label(row, met) {
  const before = given(row);
  draw(row, met);
  row.scrollIntoView({ block: "nearest" });
  saving = saving.then(async () => {
    if (!(await post(labels.dataset.url, { criterion: row.dataset.criterion, met }))) draw(row, before);
  });
}

on("click", "[data-criterion] button", (button) => {
  label(button.closest("[data-criterion]"), button.ariaPressed === "true" ? "" : button.value);
});

onKey((key, { repeat }) => {
  const row = !repeat && /^[1-9]$/.test(key) && labels?.querySelectorAll("[data-criterion]")[key - 1];
  if (row) label(row, CYCLE[given(row)]);
  return Boolean(row);
});

// Enter would otherwise give the first finding.
on("keydown", "#marking input", (note, event) => {
  if (event.key !== "Enter" && event.key !== "Escape") return;
  event.preventDefault();
  note.blur();
});

// Leaving for the next episode would cut off a label that is still on its way.
on("htmx:confirm", "#marking", (_, event) => {
  event.preventDefault();
  saving.then(() => event.detail.issueRequest(true));
});
