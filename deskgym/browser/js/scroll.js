// Scrolls the pane that a wheel would move. A real wheel event scrolls later, and says nothing when done.
({ point, dx, dy }) => {
  const scrolls = (overflow) => overflow === "auto" || overflow === "scroll";
  function move(pane) {
    const { overflowX, overflowY } = getComputedStyle(pane);
    const page = pane === document.scrollingElement;
    const [left, top] = [pane.scrollLeft, pane.scrollTop];
    const by = { left: page || scrolls(overflowX) ? dx : 0, top: page || scrolls(overflowY) ? dy : 0 };
    pane.scrollBy({ ...by, behavior: "instant" });
    return pane.scrollLeft !== left || pane.scrollTop !== top;
  }

  const { x, y } = point ?? { x: innerWidth / 2, y: innerHeight / 2 };
  for (let pane = document.elementFromPoint(x, y); pane; pane = pane.parentElement) {
    if (move(pane)) return;
    if (pane.matches(":modal")) break;
  }
  if (point) return;
  const area = (pane) => pane.clientWidth * pane.clientHeight;
  [...(document.querySelector(":modal") ?? document).querySelectorAll("*")]
    .filter((pane) => pane.scrollHeight > pane.clientHeight || pane.scrollWidth > pane.clientWidth)
    .filter((pane) => scrolls(getComputedStyle(pane).overflowY))
    .sort((one, other) => area(other) - area(one))
    .slice(0, 1)
    .forEach(move);
};
