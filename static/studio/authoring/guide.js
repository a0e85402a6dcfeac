// Keeps the guide in step with the workplace beside it.
import { on } from "../../js/dom.js";
import { post } from "../../js/requests.js";
import { toast } from "../../js/toasts.js";
import { listen } from "./listening.js";

const TYPING_PAUSE_MS = 600;
const { draft } = document.querySelector("[data-draft]").dataset;
const frame = document.querySelector("iframe");
const recording = document.querySelector("[data-recording]");
const asking = document.querySelector("[data-saved-as-typed]");
let queue = Promise.resolve();

/** Requests go one at a time, so that the server hears of things in the order in which they happened. */
function send(path, fields, into) {
  const body = new FormData();
  for (const [name, value] of Object.entries(fields)) if (value) body.append(name, value);
  queue = queue.then(async () => {
    const response = await post(draft + path, body);
    if (!into || response?.status !== 200) return;
    const html = await response.text();
    if (html === into.drawnFrom) return;
    into.drawnFrom = html;
    htmx.swap(into, html, { swapStyle: "innerHTML" });
    if (recording) into.lastElementChild?.scrollIntoView({ block: "end" });
  });
  window.settled.hold(queue);
  return queue;
}

function record() {
  const list = document.getElementById("actions");
  const add = (action, { seen, file } = {}) => send("show/add/", { action: JSON.stringify(action), seen, file }, list);
  // Loading the guide again has loaded the workplace again, and a replay must do the same.
  if (recording.dataset.resume) add({ type: "goto", url: recording.dataset.resume });
  const flush = listen(frame, add, {
    onPage: (page) => send("show/add/", { page }),
    onMissed: (text) => toast({ text, error: true }),
  });
  window.addEventListener("focus", flush);
  on("submit", "[data-question]", (form, event) => {
    event.preventDefault();
    send("show/add/", { seen: flush(), question: form.elements.question.value }, list);
    form.reset();
  });
  on("submit", "[data-finish]", (form, event) => {
    event.preventDefault();
    send("show/finish/", { seen: flush(), answer: form.elements.answer.value });
  });
}

function saveAsTyped() {
  let timer = null;
  const save = () => {
    clearTimeout(timer);
    timer = null;
    send("ask/", Object.fromEntries(new FormData(asking)));
  };
  asking.addEventListener("input", () => {
    clearTimeout(timer);
    timer = setTimeout(save, TYPING_PAUSE_MS);
  });
  asking.addEventListener("submit", () => clearTimeout(timer));
  on("click", "a[href]", (link, event) => {
    if (timer === null) return;
    event.preventDefault();
    save();
    queue.then(() => location.assign(link.href));
  });
}

if (recording) record();
else if (frame) listen(frame, () => {}, { onPage: (page) => send("stage/moved/", { page }, document.getElementById("scene")) });
if (asking) saveAsTyped();
