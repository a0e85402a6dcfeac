// Copies, cuts or pastes with the episode's own buffer, and returns what the buffer then holds.
({ command, buffer }) => {
  const focused = document.activeElement ?? document.body;
  const data = new DataTransfer();
  if (command === "paste") Object.entries(buffer).forEach(([type, value]) => data.setData(type, value));
  const event = new ClipboardEvent(command, { clipboardData: data, bubbles: true, cancelable: true });
  const unhandled = focused.dispatchEvent(event);
  if (command === "paste") {
    if (unhandled && buffer["text/plain"]) document.execCommand("insertText", false, buffer["text/plain"]);
    return buffer;
  }
  const selected = focused.type === "password" ? "" : getSelection().toString();
  if (unhandled && selected) {
    data.setData("text/plain", selected);
    if (command === "cut") document.execCommand("delete");
  }
  return data.types.length ? Object.fromEntries(data.types.map((type) => [type, data.getData(type)])) : buffer;
};
