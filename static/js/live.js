// Keeps one request open: "anything after this revision?" Answers are morphed into the page.
{
  const main = document.getElementById("main");
  const connection = document.getElementById("connection");
  const PATIENCE = 35000;
  const MOST_PARTS = 300;
  const revision = () => main.dataset.revision;
  let timer, open, failures = 0;
  // `since` is where the screen last fell behind. The log keeps all that came after it.
  let away, since, wanted, refusedForm;

  const hangUp = () => {
    clearTimeout(timer);
    open?.abort();
  };
  const lost = () => (connection.textContent ||= "Connection lost. Trying again…");

  // The server leaves out the parts that are named here, if they have not changed.
  const held = () => [...main.querySelectorAll("[data-part]")].slice(-MOST_PARTS).map(({ dataset }) => dataset.part).join(" ");
  const disown = (node) => {
    for (let part; (part = node.closest("[data-part]")); ) part.removeAttribute("data-part");
  };

  const morph = (page) => {
    const typed = typing.typed();
    // A field being edited goes on saying what it first showed, until a refusal has told of a clash.
    const agreed = (field) => typing.value(page.getElementById(field.id) ?? {}) === typed.get(field);
    const editing = [...typed.keys()].filter((field) => field.form?.getAttribute("id") !== refusedForm && !agreed(field));
    const firstShown = new Set(editing.map((field) => field.form?.elements[`initial-${field.name}`]));
    const callbacks = {
      beforeAttributeUpdated: (name) => !["open", "style"].includes(name),
      beforeNodeMorphed: (node, next) => !next.hasAttribute?.("data-same") && !node.hasAttribute?.("data-own") && !firstShown.has(node),
      afterNodeAdded: (node) => node.classList?.add("fresh"),
    };
    for (const node of main.querySelectorAll(".fresh")) node.classList.remove("fresh");
    for (const id of ["tabs", "main"]) {
      const options = { callbacks, ignoreActiveValue: typed.has(document.activeElement) && !document.activeElement.options };
      const [shown, next] = [document, page].map((each) => each.getElementById(id));
      if (!shown.isEqualNode(next)) Idiomorph.morph(shown, next, options);
    }
    typing.restore(typed);
    // What was left alone for the typing's sake is no longer as the server sent it.
    for (const field of typed.keys()) disown(field);
    refusedForm = undefined;
  };

  const show = (html) => {
    const [focused, seen] = [document.activeElement, parseInt(revision())];
    const page = new DOMParser().parseFromString(html, "text/html");
    document.title = page.title;
    taps.across(() => {
      sending.across(() => morph(page));
      dispatchEvent(new Event("page:drawn"));
      dispatchEvent(new CustomEvent("live:updated", { detail: { seen, away } }));
    });
    // If the update took away the focused button, the keyboard carries on from the same panel.
    if (!focused.isConnected) document.getElementById("turn")?.focus({ preventScroll: true });
  };

  // Uses fetch, because htmx reports every request that is hung up as an error.
  const ask = async () => {
    hangUp();
    // Browsers allow six connections to a host, so a hidden tab gives its own up.
    if (document.hidden) return void (away = true);
    const { signal } = (open = new AbortController());
    const started = performance.now();
    if (away) since ??= parseInt(revision());
    // "?" gets an answer at once, even with no news.
    const headers = { "HX-Request": "true", "Live-After": revision() + (away || wanted ? "?" : ""), "Live-Since": since ?? "", "Live-Holds": held() };
    let pause = 1000;
    timer = setTimeout(() => (lost(), (away = true), ask()), PATIENCE);
    try {
      // Past the cache, whose lock on this URL would stall a reload until the wait ends.
      const answer = await fetch(main.dataset.watch, { signal, cache: "no-store", headers });
      const ours = answer.headers.has("Firefly-Ledger");
      if (ours && [401, 403, 404].includes(answer.status)) {
        // Signed out, removed, or no longer the GM: nothing may stay on screen.
        if (!sending.busy()) return location.reload();
      } else if (answer.status === 204 || (ours && answer.ok)) {
        if (answer.status === 200) show(await answer.text());
        if (away && !main.querySelector("#missed:not([hidden])")) since = undefined;
        if (failures) dispatchEvent(new Event("live:restored"));
        dispatchEvent(new Event("live:current"));
        connection.textContent = "";
        failures = 0;
        away = wanted = false;
        // A server that does not hold requests open, such as runserver, is asked once a second.
        pause = answer.status === 200 ? 0 : started + 1000 - performance.now();
      } else throw new Error(answer.statusText);
    } catch {
      if (signal.aborted) return;
      // Not at the first failure, which is also how Firefox reports following a link.
      if (failures++) lost();
      away = true;
    }
    clearTimeout(timer);
    timer = setTimeout(ask, pause);
  };

  document.addEventListener("visibilitychange", ask);
  addEventListener("DOMContentLoaded", ask);
  addEventListener("page:opened", () => {
    away = since = wanted = refusedForm = undefined;
    hangUp();
    // After the page is painted.
    timer = setTimeout(ask, 50);
  });
  addEventListener("page:drawn", () => main.querySelectorAll("[hx-get]").forEach((preview) => window.htmx?.process(preview)));
  addEventListener("pageshow", (event) => event.persisted && ask());
  addEventListener("pagehide", hangUp);
  addEventListener("offline", () => (lost(), ask()));
  addEventListener("online", ask);
  addEventListener("form:answered", ({ detail: { id, refused, typed } }) => {
    const edited = [...typed.keys()].some((field) => field.form?.elements[`initial-${field.name}`]);
    if (!refused && !edited) return;
    if (refused) refusedForm = id;
    wanted = true;
    ask();
  });
}
