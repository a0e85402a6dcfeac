// Rich text on a contenteditable element. The server sanitises whatever it produces.
import { element } from "../js/dom.js";

export function setUpEditor(composer, editor) {
  const buttons = [...composer.querySelectorAll("[data-format]")];
  const linking = composer.querySelector("[data-part=link]");
  const address = linking.querySelector("input");
  let range = null;

  const showState = () => {
    for (const button of buttons.filter((each) => each.hasAttribute("aria-pressed"))) {
      button.setAttribute("aria-pressed", document.queryCommandState(button.dataset.format));
    }
  };
  const resume = () => {
    if (document.activeElement === editor) return;
    editor.focus();
    if (range) getSelection().setBaseAndExtent(range.startContainer, range.startOffset, range.endContainer, range.endOffset);
  };
  const link = () => {
    const typed = address.value.trim();
    const href = /^(https?:|mailto:|\/)/i.test(typed) ? typed : `${typed.includes("@") ? "mailto:" : "https://"}${typed}`;
    resume();
    if (typed && getSelection().isCollapsed) document.execCommand("insertHTML", false, element("a", { href }, typed).outerHTML);
    else if (typed) document.execCommand("createLink", false, href);
    linking.hidden = true;
    address.value = "";
  };

  document.addEventListener("selectionchange", () => {
    if (!editor.contains(getSelection().anchorNode)) return;
    range = getSelection().getRangeAt(0).cloneRange();
    showState();
  });
  for (const button of buttons) {
    button.addEventListener("mousedown", (event) => event.preventDefault());
    button.addEventListener("click", () => {
      resume();
      document.execCommand(button.dataset.format);
      showState();
    });
  }
  linking.querySelector("[data-link]").addEventListener("click", link);
  address.addEventListener("keydown", (event) => event.key === "Enter" && link());
}
