import { each, on } from "./dom.js";

// A button opens the popover that follows it, so neither needs an id.
each("button[aria-haspopup]:has(+ [popover])", (button) => {
  const popover = button.nextElementSibling;
  button.popoverTargetElement = popover;
  popover.addEventListener("beforetoggle", ({ newState }) => {
    if (newState === "open") button.setAttribute("aria-expanded", "true");
    else button.removeAttribute("aria-expanded");
    if (newState === "open") popover.dispatchEvent(new Event("opening"));
  });
});

on("click", ".menu [role=menuitem]", (item) => item.closest(".menu").hidePopover());

on("keydown", ".menu, button:has(+ .menu)", (match, event) => {
  const menu = match.matches(".menu") ? match : match.nextElementSibling;
  const items = [...menu.querySelectorAll("[role^=menuitem]:not(:disabled)")];
  const at = items.indexOf(document.activeElement);
  const next = { ArrowDown: (at + 1) % items.length, ArrowUp: Math.max(at, 0) - 1, Home: 0, End: -1 }[event.key];
  if (next === undefined) return;
  event.preventDefault();
  if (!menu.matches(":popover-open")) match.click();
  items.at(next)?.focus();
});
