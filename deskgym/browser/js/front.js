// A selector engine for the modal dialog, if `in_front` would keep nothing else of the page. Otherwise the body.
({
  query() {
    const KEPT = "dialog, output, [role~=dialog], [role~=alertdialog], [role~=alert], [role~=status]";
    const modal = document.querySelector("dialog:modal");
    const others = [...document.querySelectorAll(KEPT)].filter((each) => !modal?.contains(each));
    const drawn = (each) => each.checkVisibility() || getComputedStyle(each).display === "contents";
    return modal && !others.some(drawn) ? modal : document.body;
  },
  queryAll() {
    return [this.query()];
  },
});
