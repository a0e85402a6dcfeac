// Says which element was meant in the way that an agent would: by role and accessible name.
const INPUTS = { checkbox: "checkbox", radio: "radio", search: "searchbox", number: "spinbutton", range: "slider", file: "button", submit: "button", button: "button", reset: "button", hidden: null };
const TAGS = { button: "button", select: "combobox", textarea: "textbox", option: "option", dialog: "dialog", nav: "navigation", main: "main", aside: "complementary", article: "article", form: "form", ul: "list", ol: "list", li: "listitem", table: "table", tr: "row", td: "cell", fieldset: "group", details: "group" };
const NAMED_BY_CONTENT = new Set(["button", "link", "tab", "option", "menuitem", "menuitemcheckbox", "menuitemradio", "checkbox", "radio", "switch", "cell", "row", "rowheader", "columnheader"]);
const ROWS = new Set(["row", "listitem", "article"]);
const PLACES = new Set(["dialog", "navigation", "toolbar", "group", "region", "form", "list", "table", "menu", "tablist", "tabpanel", "complementary", "main", "search"]);
const LONGEST_NAME = 200;

const tidy = (text) => text.replace(/[\u200b\u00ad]/g, "").replace(/\s+/g, " ").trim();

export function roleOf(element) {
  const tag = element.localName;
  if (element.hasAttribute("role")) return element.getAttribute("role");
  if (tag === "a") return element.hasAttribute("href") ? "link" : null;
  if (tag === "input") return element.type in INPUTS ? INPUTS[element.type] : "textbox";
  if (tag === "select" && (element.multiple || element.size > 1)) return "listbox";
  if (tag === "th") return element.closest("thead") ? "columnheader" : "rowheader";
  if (tag === "section" || tag === "form") return element.hasAttribute("aria-label") ? { section: "region", form: "form" }[tag] : null;
  return TAGS[tag] ?? null;
}

function shown(element) {
  if (element.closest("[aria-hidden=true]")) return false;
  if (element.localName === "option" && element.closest("select")) return shown(element.closest("select"));
  return getComputedStyle(element).display === "contents" || element.checkVisibility({ visibilityProperty: true });
}

function generated(element, side) {
  const { content, display } = getComputedStyle(element, side);
  const text = content.split(" / ").at(-1).match(/^"(.*)"$/)?.[1];
  return text === undefined || display === "none" ? "" : display === "inline" ? text : ` ${text} `;
}

function contents(element, named) {
  const parts = [...element.childNodes].map((node) => {
    if (node.nodeType !== Node.ELEMENT_NODE) return node.nodeType === Node.TEXT_NODE ? node.data : "";
    if (node === named || !shown(node)) return "";
    const typed = node.matches("select") ? node.selectedOptions[0]?.label : ["textbox", "combobox"].includes(roleOf(node)) ? node.value : null;
    const text = typed ?? (node.getAttribute("aria-label") || node.getAttribute("alt") || contents(node, named) || node.getAttribute("title") || "");
    return getComputedStyle(node).display === "inline" && node.localName !== "br" ? text : ` ${text} `;
  });
  return generated(element, "::before") + parts.join("") + generated(element, "::after");
}

export function nameOf(element) {
  const labelled = (element.getAttribute("aria-labelledby") ?? "").split(/\s+/).map((id) => document.getElementById(id));
  const from = (sources) => [...sources].filter(Boolean).map((source) => contents(source, element)).join(" ");
  const ways = [
    () => from(labelled),
    () => element.getAttribute("aria-label"),
    () => from(element.labels ?? element.querySelectorAll(":scope > :is(legend, caption, title)")),
    () => NAMED_BY_CONTENT.has(roleOf(element)) && contents(element),
    () => element.getAttribute("title") || element.getAttribute("placeholder"),
  ];
  for (const way of ways) {
    const name = tidy(way() || "");
    if (name) return name;
  }
  return "";
}

function matching(root, { role, name, containing }) {
  const holds = (each) => !containing || tidy(each.textContent).toLowerCase().includes(containing.toLowerCase());
  return [...root.querySelectorAll("*")].filter((each) => roleOf(each) === role && holds(each) && shown(each) && (!name || nameOf(each) === name));
}

/** What the harness would find: an open dialog shuts out the page behind it. */
function found(target, element) {
  const roots = target.within ? matching(document, target.within) : [document];
  const modal = element.closest("dialog:modal");
  const all = [...new Set(roots.flatMap((root) => matching(root, target)))];
  const live = all.filter((each) => (!modal || modal.contains(each)) && !each.closest("[inert]"));
  const drawn = live.filter((each) => each.localName !== "option" || each.getClientRects().length);
  return drawn.length ? drawn : live;
}

/** The places around an element, the nearest first. A row is told by a text of its own. */
function* scopes(element) {
  for (let place = element.parentElement; place; place = place.parentElement) {
    const role = roleOf(place);
    if (PLACES.has(role)) yield { role, ...(nameOf(place) && { name: nameOf(place) }) };
    if (!ROWS.has(role)) continue;
    const leaves = [...place.querySelectorAll("a[href]"), ...place.querySelectorAll(":not(:has(*))")];
    const texts = new Set(leaves.filter(shown).map((leaf) => tidy(leaf.textContent).slice(0, 80)));
    for (const containing of [...texts].filter((text) => text.length > 3).slice(0, 6)) yield { role, containing };
  }
}

/** A target that only this element meets, or null if it has no role. */
export function targetOf(element) {
  const role = roleOf(element);
  if (!role) return null;
  const name = nameOf(element);
  // "Inbox 13" would no longer be found once the scene has one more mail.
  const counted = role === "link" && /^(\D+) \d+$/.exec(name);
  const containing = name.length > LONGEST_NAME ? tidy(element.textContent).slice(0, 80) : counted && element.querySelector(".count") && counted[1];
  const plain = { role, ...(containing ? { containing } : name && { name }) };
  let best = { target: plain, rivals: found(plain, element) };
  for (const within of best.rivals.length > 1 ? scopes(element) : []) {
    const rivals = found({ ...plain, within }, element);
    if (rivals.includes(element) && rivals.length < best.rivals.length) best = { target: { ...plain, within }, rivals };
    if (best.rivals.length === 1) break;
  }
  if (!best.rivals.includes(element)) return null;
  return best.rivals.length === 1 ? best.target : { ...best.target, nth: best.rivals.indexOf(element) };
}
