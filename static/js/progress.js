// While a slow form is unanswered, its own address says how far the server has come.
(() => {
  const EVERY = 700;
  const box = document.getElementById("progress");
  const firstStage = box.cloneNode(true);
  let watching = false;

  const ask = async () => {
    try {
      const text = await (await fetch(location.pathname)).text();
      return new DOMParser().parseFromString(text, "text/html").querySelector("[data-follow]");
    } catch {
      return null;
    }
  };

  const watch = async () => {
    const news = watching && (await ask());
    if (watching && news) {
      // The answer was lost, but the work goes on.
      if (!sending.busy()) return location.replace(news.dataset.follow);
      box.replaceChildren(...news.children);
    }
    box.hidden = !(watching && sending.busy());
    setTimeout(watch, EVERY);
  };

  // Firefox would send the whole of a file before it read the server's refusal.
  addEventListener("change", ({ target }) => {
    const most = target.dataset.mostBytes;
    if (!most) return;
    target.setCustomValidity(target.files[0]?.size > most ? `That is too large. The limit is ${most / 2 ** 20} MB.` : "");
    target.reportValidity();
  });

  // After sending.js, which may have passed over the tap.
  addEventListener("submit", () => {
    if (!sending.busy() || !box.hidden) return;
    box.replaceChildren(...firstStage.cloneNode(true).children);
    watching = true;
    box.hidden = false;
  });
  addEventListener("form:answered", () => {
    watching = false;
    box.hidden = true;
  });
  watch();
})();
