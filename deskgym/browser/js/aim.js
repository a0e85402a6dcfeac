// Picks one of the matches, scrolls it into view, and finds a point at which the pointer reaches it.
(matches, { nth, scroll }) => {
  const modals = [...document.querySelectorAll("dialog:modal")];
  const modal = document.elementFromPoint(0, 0)?.closest("dialog:modal") ?? modals.at(-1);
  const inFront = matches.filter((match) => (!modal || modal.contains(match)) && !match.closest("[inert]"));
  // The options of a closed picklist match too, and must not make an open one's ambiguous.
  const drawn = inFront.filter((match) => match.localName !== "option" || match.getClientRects().length);
  const live = drawn.length ? drawn : inFront;
  const element = nth === null && live.length > 1 ? null : live[nth ?? 0];
  const found = { count: live.length, behind: matches.length - inFront.length };
  if (!element) return found;

  const faces = [element, ...(element.labels ?? [])];
  const boxes = (face) => [...face.getClientRects()].filter((box) => box.width > 1 && box.height > 1);
  const face = faces.find((each) => boxes(each).length);
  const control = 'a[href], button, input, select, textarea, [role="button"], [role="link"]';
  let fallback = null;
  let cover = null;

  function reach() {
    for (const box of boxes(face)) {
      const [left, right] = [Math.max(box.left, 0), Math.min(box.right, innerWidth)];
      const [top, bottom] = [Math.max(box.top, 0), Math.min(box.bottom, innerHeight)];
      if (left >= right || top >= bottom) continue;
      for (const down of [0.5, 0.15, 0.85]) {
        for (const across of [0.5, 0.15, 0.85, 0.03, 0.97]) {
          const point = { x: left + (right - left) * across, y: top + (bottom - top) * down };
          const hit = document.elementFromPoint(point.x, point.y);
          fallback ??= point;
          if (faces.some((each) => each.contains(hit))) return point;
          cover ??= hit;
        }
      }
    }
    return null;
  }

  function whollyInView() {
    const box = face.getBoundingClientRect();
    const fits = box.top >= 0 && box.left >= 0 && box.bottom <= innerHeight && box.right <= innerWidth;
    return fits && face.contains(document.elementFromPoint(box.x + box.width / 2, box.y + box.height / 2));
  }

  function describe(other) {
    const named = other.closest(`${control}, [role], dialog`) ?? other;
    const words = (named.ariaLabel ?? named.innerText ?? "").trim().replace(/\s+/g, " ").slice(0, 60);
    return `${named.role ?? named.localName} "${words}"`;
  }

  // Where the last screenshot has it.
  const { x, y, width, height } = face?.getBoundingClientRect() ?? {};
  if (face && scroll && !whollyInView()) {
    face.scrollIntoView({ block: "center", inline: "nearest", behavior: "instant" });
  }
  const point = face ? reach() : null;
  const after = face?.getBoundingClientRect();
  return {
    ...found,
    box: face ? { x, y, width, height } : null,
    scrolled: after?.x !== x || after?.y !== y,
    index: matches.indexOf(element),
    tag: element.localName,
    point: point ?? fallback,
    cover: !point && cover ? describe(cover) : null,
    disabled: element.matches(":disabled") || Boolean(element.closest('[aria-disabled="true"]')),
  };
};
