// A shortcut presses the control that has its key, so it can do nothing that a click can't.

function step(by) {
  const links = [...document.querySelectorAll(".line a")];
  const at = links.findIndex((link) => link.ariaCurrent || link.closest(".line").contains(document.activeElement));
  const next = links[at + by];
  if (document.querySelector(".reader")) next?.click();
  else next?.focus();
}

function control(key) {
  const line = document.activeElement.closest(".line");
  if (key === "z") return document.querySelector(".toast [hx-post]");
  if (key === "x") return line?.querySelector("[name=ids]");
  const selected = document.querySelector(".line > :checked");
  if (key === "s" && line && !selected) return line.querySelector(".star");
  return [...document.querySelectorAll(`[data-key="${CSS.escape(key)}"]`)].find((each) => selected || !each.closest(".bulk"));
}

document.addEventListener("keydown", (event) => {
  const { key, target } = event;
  const busy = target.closest("input:not([type=checkbox]), textarea, select, dialog, .composer");
  if (busy || event.ctrlKey || event.metaKey || event.altKey || key.length > 1) return;
  if (key !== "?" && !document.querySelector("[data-shortcuts]")) return;
  if (key === "j" || key === "k") return step(key === "j" ? 1 : -1);
  const found = control(key);
  if (!found) return;
  event.preventDefault();
  found.focus();
  found.click();
});
