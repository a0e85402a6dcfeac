// A selector engine that tells the page's own world of each match. `prepare.js` listens.
({
  query(match) {
    return this.queryAll(match)[0];
  },
  queryAll(match) {
    match.dispatchEvent(new Event("deskgym:match", { composed: true }));
    return [match];
  },
});
