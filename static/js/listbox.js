import { element } from "./dom.js";

const TYPING_PAUSE_MS = 60;
let made = 0;

/** The options of a URL that answers `?q=` with `{options: [{value, label, detail, group}]}`. */
export async function fetchOptions(url, text) {
  const address = new URL(url, location.href);
  address.searchParams.set("q", text.slice(0, 200));
  const response = await fetch(address);
  if (!response.ok) throw new Error(`Search answered ${response.status}`);
  return (await response.json()).options;
}

/** The list under a combobox: asks `source(text)` for options, and hands the chosen one to `choose`. */
export class Listbox {
  constructor(input, { anchor = input, source, choose, empty = "No matches", openOnClick = true }) {
    Object.assign(this, { input, anchor, source, choose, empty, options: [], active: -1, turn: 0 });
    this.box = element("div", { id: `options-${++made}`, class: "listbox", role: "listbox", popover: "manual" });
    this.box.setAttribute("aria-label", "Suggestions");
    input.parentElement.append(this.box);
    input.setAttribute("aria-controls", this.box.id);
    input.addEventListener("input", () => this.search(input.value, TYPING_PAUSE_MS));
    input.addEventListener("blur", () => this.close());
    input.addEventListener("keydown", (event) => this.key(event));
    if (openOnClick) input.addEventListener("click", () => this.search(input.value));
    this.box.addEventListener("mousedown", (event) => event.preventDefault());
    this.box.addEventListener("click", ({ target }) => this.pick(this.rows.indexOf(target.closest("[role=option]"))));
  }

  get open() {
    return this.box.matches(":popover-open");
  }

  get rows() {
    return [...this.box.querySelectorAll("[role=option]")];
  }

  search(text, pause = 0) {
    const turn = ++this.turn;
    const load = async () => {
      if (pause) await new Promise((resume) => setTimeout(resume, pause));
      if (turn !== this.turn) return;
      const options = await Promise.resolve(this.source(text.trim())).catch(() => null);
      if (turn === this.turn && this.input.isConnected) this.show(options ?? [], options ? this.empty : "Search failed");
    };
    window.settled.hold(load());
  }

  show(options, empty) {
    if (!options.length && !empty) return this.close();
    this.options = options;
    this.box.replaceChildren();
    let parent = this.box;
    options.forEach(({ label, detail, group }, index) => {
      if (group && group !== options[index - 1]?.group) {
        const heading = element("div", { class: "menu-heading", "aria-hidden": "true" }, group);
        parent = this.box.appendChild(element("div", { role: "group", "aria-label": group }, heading));
      }
      const text = element("span", { class: "grow" }, label, detail && " ", detail && element("small", {}, detail));
      (group ? parent : this.box).append(element("div", { id: `${this.box.id}-${index}`, role: "option" }, text));
    });
    if (!options.length) this.box.append(element("div", { role: "option", "aria-disabled": "true", class: "muted" }, empty));
    if (!this.open) this.box.showPopover({ source: this.anchor });
    this.expand(true);
    this.activate(-1);
    this.rows[options.findIndex((option) => option.near)]?.scrollIntoView({ block: "center", container: "nearest" });
  }

  close() {
    this.turn++;
    this.activate(-1);
    if (this.open) this.box.hidePopover();
    this.expand(false);
  }

  expand(open) {
    if (this.input.role === "combobox") this.input.ariaExpanded = open;
  }

  activate(index) {
    this.active = index;
    this.rows.forEach((row, at) => row.setAttribute("aria-selected", at === index));
    if (index < 0) return this.input.removeAttribute("aria-activedescendant");
    this.input.setAttribute("aria-activedescendant", this.rows[index].id);
    this.rows[index].scrollIntoView({ block: "nearest" });
  }

  pick(index) {
    const option = this.options[index];
    if (!option) return;
    this.close();
    this.choose(option);
  }

  key(event) {
    const count = this.options.length;
    if (event.key === "ArrowDown" && !this.open && this.input.role) this.search(this.input.value);
    else if (!this.open) return;
    else if (event.key === "ArrowDown" && count) this.activate((this.active + 1) % count);
    else if (event.key === "ArrowUp" && count) this.activate((Math.max(this.active, 0) + count - 1) % count);
    else if (event.key === "Enter" && this.active >= 0) this.pick(this.active);
    else if (event.key === "Escape") this.close();
    else return;
    event.preventDefault();
  }
}
