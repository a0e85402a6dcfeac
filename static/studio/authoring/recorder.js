// Runs in the workplace's pages, in the studio's episodes alone, and tells the studio what the person does.
import { meta } from "../../js/dom.js";
import { roleOf, targetOf } from "./naming.js";

const CLICKABLE = "a[href], button, input, textarea, [contenteditable=true], [role=button], [role=link], [role=tab], [role=option], [role^=menuitem], [role=checkbox], [role=switch]";
const DRAG_STARTS_PX = 6;
const LARGEST_FILE = 2 ** 20;
const STUDIO = meta("studio");

const told = new Set();
let typing = null;
let pressed = null;
let notAClick = false;

const tell = (message) => parent.postMessage(message, STUDIO);
const listen = (type, handler) => window.addEventListener(type, handler, true);
const isText = (element) => element.isContentEditable || (["textbox", "searchbox", "combobox", "spinbutton"].includes(roleOf(element)) && element.localName !== "select");

function linesOfPage() {
  const labels = [...document.querySelectorAll("[aria-label]")].filter((each) => each.checkVisibility()).map((each) => each.ariaLabel);
  const values = [...document.querySelectorAll("input[type=text], textarea")].map((each) => each.defaultValue);
  return [...document.body.innerText.split("\n"), ...labels, ...values].map((line) => line.trim()).filter(Boolean);
}

/** The lines of the page that the studio has not been told yet. */
const newlySeen = () => linesOfPage().filter((line) => !told.has(line) && told.add(line)).join("\n");

function record(type, element, details = {}, extra = {}) {
  const target = element ? targetOf(element) : {};
  typing = null;
  if (target) tell({ action: { type, ...target, ...details }, seen: newlySeen(), ...extra });
  else tell({ missed: "That has no name that an agent could aim at, so it was not recorded. Use a button or a menu instead." });
}

/** The browser follows some keys and drags with a click of its own, and so will a replay. */
function ignoreTheClickThatFollows() {
  notAClick = true;
  setTimeout(() => (notAClick = false));
}

function textOf(node) {
  if (node.nodeType === Node.TEXT_NODE) return node.data.replaceAll("\u00a0", " ");
  if (node.localName === "br") return node.nextSibling ? "\n" : "";
  const inner = [...node.childNodes].map(textOf).join("");
  return /^(div|p|li|ul|ol|blockquote)$/.test(node.localName) && node.previousSibling && !node.matches("[role=textbox]") ? `\n${inner}` : inner;
}

listen("click", (event) => {
  const element = event.target.closest?.(CLICKABLE);
  if (!event.isTrusted || notAClick || event.target.closest?.("select, .date > :not(input)")) return;
  if (event.target.closest?.("summary, [data-slot]") && !element) return record("click", event.target);
  if (!element || element.type === "file" || (isText(element) && roleOf(element) !== "combobox")) return;
  if (event.detail > 1 && element.matches("a, button:not([type=button])")) return;
  // A new tab would have no studio beside it.
  if (element.matches("a[target]")) element.removeAttribute("target");
  if (element.closest(".quick")) record("hover", element.closest("li").querySelector("a"));
  record("click", element, {}, { opening: isText(element) });
});

listen("dblclick", ({ target }) => {
  if (!target.closest(CLICKABLE) && target.closest(".rows tbody")) record("click", target.closest("td, th"), { count: 2 });
});

// Named before the first key, while the page is still as a replay will find it.
listen("beforeinput", ({ target }) => {
  if (isText(target) && typing?.element !== target) typing = { element: target, target: targetOf(target), seen: newlySeen() };
});

listen("input", ({ target: field }) => {
  if (!isText(field)) return;
  if (typing?.element !== field) typing = { element: field, target: targetOf(field), seen: "" };
  if (!typing.target) return record("fill", field);
  tell({ action: { type: "fill", ...typing.target, text: field.isContentEditable ? textOf(field) : field.value }, seen: typing.seen });
  typing.seen = "";
});

listen("change", async ({ target: field, isTrusted }) => {
  if (field.localName === "select") return record("select", field, { option: [...field.selectedOptions].at(-1)?.label.trim() ?? "" });
  // A day that was picked is recorded as typed, so that the audit can ask where it came from.
  if (!isTrusted && field.matches(".date > input")) return record("fill", field, { text: field.value });
  for (const file of field.files ?? []) {
    if (file.size > LARGEST_FILE) tell({ missed: `${file.name} is over 1 MB, so it was not recorded.` });
    else record("upload", field, { file: file.name }, { file });
  }
});

listen("keydown", (event) => {
  const { key, target, ctrlKey, metaKey } = event;
  if (!event.isTrusted || event.isComposing || target.closest("select, .date > :not(input)")) return;
  const chord = ctrlKey || metaKey;
  const line = isText(target) && target.localName === "input";
  const chips = target.closest(".chips");
  const counts = isText(target)
    ? key === "Escape" || (key === "Enter" && (line || chord)) ||
      (roleOf(target) === "combobox" && ["ArrowDown", "ArrowUp", "Tab"].includes(key)) ||
      (chips && (key === "Backspace" ? !target.value : ",;".includes(key) && target.value.includes("@")))
    : key === "Escape" || (!chord && !event.altKey && key.length === 1 && key !== " ");
  if (!counts) return;
  record("press", null, { key: chord ? `Control+${key}` : key });
  if (key === "Enter") ignoreTheClickThatFollows();
});

listen("pointerdown", ({ target, clientX: x, clientY: y, button }) => {
  const held = button === 0 && target.closest(".board-card[data-url], [data-move]");
  pressed = held && { held, x, y };
});

listen("pointerup", ({ clientX: x, clientY: y }) => {
  const { held, ...from } = pressed || {};
  pressed = null;
  if (!held || Math.hypot(x - from.x, y - from.y) < DRAG_STARTS_PX) return;
  ignoreTheClickThatFollows();
  const lane = held.matches(".board-card") && document.elementsFromPoint(x, y).find((each) => each.matches(".board-column"));
  if (lane && !lane.contains(held)) record("drag", held.querySelector("a"), { to: targetOf(lane) });
  else if (held.matches("[data-move]")) tell({ missed: "A drag in the calendar can't be recorded by name. Start again, and change the time in the meeting's form." });
});

const here = () => location.pathname + location.search;
if (performance.getEntriesByType("navigation")[0]?.type === "back_forward") record("goto", null, { url: here() });
const arrived = () => tell({ page: here(), showing: linesOfPage().join("\n") });
document.addEventListener("htmx:afterRequest", arrived);
window.addEventListener("pagehide", () => tell({ leaving: true }));
arrived();
