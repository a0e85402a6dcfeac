// Waits for the page, and hands over what it has to report. An error page has no `settled`.
async () => {
  if (document.readyState !== "complete") {
    await new Promise((resolve) => window.addEventListener("load", resolve, { once: true }));
  }
  await window.settled?.();
  const news = window[Symbol.for("deskgym")] ?? {};
  const modal = Boolean(document.querySelector("dialog:modal"));
  const report = { url: location.href, modal, downloads: news.downloads ?? 0, copied: news.copied ?? null };
  Object.assign(news, { downloads: 0, copied: null });
  return report;
};
