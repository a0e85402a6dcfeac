import { on } from "./dom.js";

const siblings = (tab) => [...tab.parentElement.querySelectorAll("[role=tab]")];

on("click", "[role=tab][aria-controls]", (chosen) => {
  for (const tab of siblings(chosen)) {
    tab.setAttribute("aria-selected", tab === chosen);
    document.getElementById(tab.getAttribute("aria-controls")).hidden = tab !== chosen;
  }
});

on("keydown", "[role=tab]", (tab, event) => {
  const step = { ArrowRight: 1, ArrowLeft: -1 }[event.key];
  if (!step) return;
  const tabs = siblings(tab);
  const next = tabs.at((tabs.indexOf(tab) + step) % tabs.length);
  next.focus();
  next.click();
});
