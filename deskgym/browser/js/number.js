// Lays a sheet over the page, with a box and a ref for each control that the pointer can reach.
(controls) => {
  const COLOURS = ["#c2185b", "#1b5e20", "#4a148c", "#bf360c", "#006064", "#1a237e"];
  const CONTROL = "a, button, input, select, option, textarea, summary, [role], [contenteditable]";
  const TAG_HEIGHT = 13;

  function isAt(element, [x, y, width, height]) {
    const box = element.getBoundingClientRect();
    const gaps = [box.x - x, box.y - y, box.width - width, box.height - height];
    if (gaps.some((gap) => Math.abs(gap) > 1)) return false;
    return element.matches(CONTROL) || getComputedStyle(element).cursor === "pointer";
  }

  function cut([x, y, width, height], { left, top, right, bottom }) {
    const [fromX, fromY] = [Math.max(x, left), Math.max(y, top)];
    return [fromX, fromY, Math.min(x + width, right) - fromX, Math.min(y + height, bottom) - fromY];
  }

  // The part of a control's box that its panes show, or null if the pointer can't reach it.
  function inView(whole) {
    let box = cut(whole, new DOMRect(0, 0, innerWidth, innerHeight));
    if (box[2] < 2 || box[3] < 2) return null;
    // A link that wraps, or a field that is half scrolled away, has nothing in the middle of its box.
    for (const [across, down] of [[0.5, 0.5], [0.1, 0.85], [0.9, 0.15]]) {
      const [x, y] = [box[0] + box[2] * across, box[1] + box[3] * down];
      let hit = document.elementFromPoint(x, y);
      while (hit && !isAt(hit, whole)) hit = hit.parentElement;
      if (!hit) continue;
      for (let pane = hit; pane && !pane.matches("body, :modal, :popover-open"); pane = pane.parentElement) {
        const edges = pane.getBoundingClientRect();
        const around = edges.left <= x && x <= edges.right && edges.top <= y && y <= edges.bottom;
        if (around && getComputedStyle(pane).overflow !== "visible") box = cut(box, edges);
      }
      return box.map(Math.round);
    }
    return null;
  }

  // The narrowest are tagged first, since a wide control has room for its tag to give way.
  const shown = controls
    .map(({ ref, box }) => ({ ref, box: inView(box) }))
    .filter(({ box }) => box)
    .sort((one, other) => one.box[2] - other.box[2]);
  const sheet = Object.assign(document.createElement("canvas"), { width: innerWidth, height: innerHeight });
  const pen = sheet.getContext("2d");
  pen.font = "bold 11px sans-serif";
  shown.forEach(({ box: [x, y, width, height] }, index) => {
    pen.strokeStyle = COLOURS[index % COLOURS.length];
    pen.strokeRect(x + 0.5, y + 0.5, width - 1, height - 1);
  });
  const tags = [];
  shown.forEach(({ ref, box: [x, y, width, height] }, index) => {
    const length = pen.measureText(ref).width + 4;
    let left = Math.max(0, Math.min(x + width, innerWidth) - length);
    // Above the top right corner, a tag hides the least text.
    const top = Math.max(0, y - TAG_HEIGHT + (height >= 28 ? 7 : 2));
    const inRow = tags.filter((tag) => Math.abs(tag.top - top) < TAG_HEIGHT);
    for (const tag of inRow.sort((one, other) => other.left - one.left)) {
      if (left < tag.left + tag.length && tag.left < left + length) left = Math.max(0, tag.left - length);
    }
    tags.push({ left, top, length });
    pen.fillStyle = COLOURS[index % COLOURS.length];
    pen.fillRect(left, top, length, TAG_HEIGHT);
    pen.fillStyle = "white";
    pen.fillText(ref, left + 2, top + 10);
  });

  // Only the top layer is above dialogs. A manual popover closes no other, and takes no focus.
  sheet.popover = "manual";
  sheet.style.cssText = "all: initial; position: fixed; left: 0; top: 0; pointer-events: none";
  document.documentElement.append(sheet);
  sheet.showPopover();
  return sheet;
};
