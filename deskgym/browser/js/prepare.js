// Runs first in every page. The browser's own clipboard is shared by all episodes, so nothing reads it.
(() => {
  const news = { downloads: 0, copied: null, matches: [] };
  window[Symbol.for("deskgym")] = news;
  const refuse = (event) => {
    if (!event.isTrusted) return;
    event.preventDefault();
    event.stopImmediatePropagation();
  };
  window.addEventListener("paste", refuse, true);
  window.addEventListener("deskgym:match", (event) => news.matches.push(event.composedPath()[0]), true);
  if (navigator.clipboard) navigator.clipboard.writeText = async (text) => void (news.copied = String(text));
  window.navigation?.addEventListener("navigate", (event) => {
    if (event.downloadRequest !== null) news.downloads += 1;
  });
})();
