// Sends what the player does to the server, one request after another, so that the steps keep their order.
import { element, on } from "../../js/dom.js";
import { post } from "../../js/requests.js";
import { toast } from "../../js/toasts.js";
import { listen } from "../authoring/listening.js";

const { url } = document.getElementById("play").dataset;
const frame = document.querySelector("#play > iframe");
const entrance = new URL(frame.src);
let sending = Promise.resolve();

function send(route, fields) {
  sending = sending.then(async () => {
    const response = await post(`${url}${route}/`, fields);
    if (response?.status !== 200) return response;
    const { steps, questions } = await response.json();
    document.getElementById("steps").textContent = steps;
    const said = questions.flatMap(({ text, reply }) => [text, reply]);
    document.getElementById("talk").replaceChildren(...said.map((text) => element("li", {}, text)));
    return response;
  });
  return sending;
}

function onPage(page) {
  if (page !== entrance.searchParams.get("next")) send("page", { page });
  entrance.searchParams.set("next", page);
}

const flush = listen(frame, (action) => send("actions", { action: JSON.stringify(action) }), {
  onPage,
  onMissed: () => toast({ text: "That was not recorded by name, so this play may not become a demonstration." }),
});
const reload = () => frame.contentWindow.location.replace(entrance);

on("submit", "#ask, #wait, #finish", async (form, event) => {
  event.preventDefault();
  const button = form.querySelector("[type=submit]");
  button.disabled = true;
  flush();
  const sent = await send(form.id, new FormData(form));
  button.disabled = Boolean(sent) && form.id === "finish";
  if (sent && form.id === "ask") form.reset();
  if (sent && form.id === "wait") reload();
});

// The workplace has one cookie, so a play in another tab signs this one out of its own.
const enter = () => localStorage.setItem("deskgym-play", url);
enter();
document.addEventListener("visibilitychange", () => {
  if (document.hidden || localStorage.getItem("deskgym-play") === url) return;
  enter();
  reload();
});
