// What kind of field an element is. A label stands for its control, and a paragraph for its editor.
(element) => {
  const field = element.closest("select") ?? element.closest("label")?.control ?? element;
  const untyped = ["button", "checkbox", "file", "image", "radio", "reset", "submit"];
  const typed = field.localName === "textarea" || (field.localName === "input" && !untyped.includes(field.type));
  return {
    text: typed || field.isContentEditable,
    rich: field.isContentEditable,
    readonly: Boolean(field.readOnly),
    disabled: field.matches(":disabled"),
    file: field.type === "file",
    options:
      field.localName === "select"
        ? [...field.options].map((option) => ({
            label: option.label.trim(),
            disabled: option.matches(":disabled") || option.hidden,
            kept: field.multiple && option.selected,
          }))
        : null,
  };
};
