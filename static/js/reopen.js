// A page that is gone or locked may come back: by a redo, or by leaving the player's view.
setInterval(async () => {
  if (document.hidden) return;
  const options = { method: "HEAD", cache: "no-store", headers: { "HX-Request": "true" } };
  const answer = await fetch(location.href, options).catch(() => null);
  if (answer?.status === 200 && answer.headers.has("Firefly-Ledger")) location.replace(location.pathname + location.search);
}, 3000);
