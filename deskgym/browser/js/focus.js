// Gives a field the focus. If it did not have it, typing continues after its text.
(element) => {
  const editor = element.isContentEditable && element.closest("[contenteditable]");
  const field = editor || element.closest("label")?.control || element;
  if (field.contains(document.activeElement) && field !== document.body) return true;
  field.focus();
  if (document.activeElement !== field) return false;
  if (editor || typeof field.value === "string") getSelection().modify("move", "forward", "documentboundary");
  return true;
};
