import { on } from "../js/dom.js";
import { post } from "../js/requests.js";
import { toast } from "../js/toasts.js";
import { setUpEditor } from "./editor.js";

const URL = "/mail/compose/";
let reopening = null;

/** The form's fields, without files: those are saved with the draft as soon as they are chosen. */
function fields(composer, act) {
  const form = composer.querySelector("form");
  form.elements.body.value = form.querySelector(".editor").innerHTML;
  const data = new FormData(form);
  data.delete("files");
  data.set("act", act);
  return data;
}

const touched = (composer) => !composer.querySelector("[name=touched]").disabled;
const press = (composer, act) => composer.querySelector(`[name=act][value=${act}]`).click();
const minimize = (composer, small) => composer.querySelector("[data-minimize]").setAttribute("aria-pressed", small);

export function reopen({ entries, small }) {
  const values = new FormData();
  for (const [name, value] of entries) values.append(name, value);
  reopening = { small: small || !document.querySelector(".mail") };
  return htmx.ajax("POST", URL, { source: "#dialogs", target: "#dialogs", swap: "beforeend", values });
}

/** One composer at a time: what was written in the last becomes a draft, and stays open if it can't. */
async function putAway(other, composer) {
  const same = (each) => each.querySelector("[name=draft]")?.value;
  if (same(other) && same(other) === same(composer)) return composer.remove();
  if (touched(other)) {
    const response = await post(URL, fields(other, "aside"));
    if (!response) return composer.remove();
  }
  other.remove();
}

export async function setUp(composer, storageKey) {
  const form = composer.querySelector("form");
  const editor = form.querySelector(".editor");
  const restored = reopening;
  reopening = null;
  const other = [...document.querySelectorAll(".composer")].find((each) => each !== composer);
  if (other) await putAway(other, composer);
  if (!composer.isConnected) return other && minimize(other, false);

  const { thread } = composer.dataset;
  const slot = thread && document.querySelector(`.answer[data-thread="${thread}"]`);
  if (slot && composer.parentElement !== slot) slot.append(composer);
  setUpEditor(composer, editor);

  let finished = false;
  const touch = () => (form.elements.touched.disabled = false);
  form.addEventListener("input", touch);
  form.addEventListener("change", touch);
  form.addEventListener("submit", (event) => {
    const act = event.submitter?.value ?? "";
    form.elements.body.value = editor.innerHTML;
    if (/^(template|detach)/.test(act)) touch();
    if ((act === "close" && !touched(composer)) || (act === "discard" && !form.elements.draft)) {
      event.preventDefault();
      event.stopImmediatePropagation();
      composer.remove();
    }
  }, true);
  form.addEventListener("htmx:beforeOnLoad", ({ detail }) => (finished = detail.xhr.status === 204));
  window.addEventListener("pagehide", () => {
    if (finished || !composer.isConnected || !touched(composer)) return;
    const small = composer.querySelector("[data-minimize]").ariaPressed === "true";
    sessionStorage.setItem(storageKey, JSON.stringify({ entries: [...fields(composer, "redraw")], small }));
  });

  if (restored) return minimize(composer, restored.small);
  if (slot) composer.scrollIntoView({ block: "nearest" });
  if (!form.querySelector("[name=to]")) return form.elements.to_text.focus();
  editor.focus();
  getSelection().collapse(editor, editor.childNodes.length);
}

on("click", ".composer [data-minimize]", (button) => minimize(button.closest(".composer"), button.ariaPressed !== "true"));
on("change", ".composer [name=box]", (select) => press(select.form, "redraw"));

on("click", ".composer [data-reveal]", (button) => {
  const part = button.form.querySelector(`[data-part=${button.dataset.reveal}]`);
  part.hidden = false;
  button.hidden = Boolean(button.closest(".composer-field"));
  part.querySelector("input:not([type=hidden])").focus();
});

on("change", ".composer [type=file]", (input) => {
  const { limit } = input.closest(".composer").dataset;
  const size = [...input.files].reduce((sum, file) => sum + file.size, 0);
  if (size <= limit * 2 ** 20) return press(input.form, "save");
  input.value = "";
  toast({ text: `Attachments can add up to ${limit} MB.`, error: true });
});

on("keydown", ".composer", (composer, event) => {
  if (event.key !== "Enter") return;
  const sending = event.ctrlKey || event.metaKey;
  if (sending || event.target.matches("input:not([type=file])")) event.preventDefault();
  if (sending) press(composer, "send");
});
