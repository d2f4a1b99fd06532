// Opens another page of the same crew in place, which spares a slow phone a third of its wait. The
// browser still sees to Back, scrolling and focus. One that cannot do so loads the page as usual.
{
  const main = document.getElementById("main");
  const waiting = (on) => document.documentElement.classList.toggle("opening", on);
  let asking;

  const inPlace = (address) => {
    const { crew, loadedWhole } = main.dataset;
    const { pathname } = new URL(address, location);
    return Boolean(crew) && pathname.startsWith(crew) && !loadedWhole.split(" ").includes(pathname);
  };

  // Gives nothing if anything is wrong, which a whole page can explain, or if scripts have changed.
  const ask = async (url) => {
    const { signal } = (asking = new AbortController());
    const headers = { "HX-Request": "true", "Live-After": "?" };
    const read = (answer) => (answer.status === 200 && answer.headers.has("Firefly-Ledger") ? answer.text() : "");
    const sent = fetch(url, { signal, cache: "no-store", redirect: "error", headers }).then(read);
    waiting(true);
    dispatchEvent(new Event("page:asked"));
    const page = new DOMParser().parseFromString(await sent.catch(() => ""), "text/html");
    return { overtaken: signal.aborted, page: page.getElementById("main")?.dataset.assets === main.dataset.assets && page };
  };

  const open = (page, back) => {
    const next = page.getElementById("main");
    dispatchEvent(new Event("page:leaving"));
    document.title = page.title;
    document.getElementById("tabs").replaceWith(page.getElementById("tabs"));
    main.replaceChildren(...next.childNodes);
    main.inert = false;
    waiting(false);
    Object.assign(main.dataset, next.dataset);
    dispatchEvent(new CustomEvent("page:opened", { detail: { back } }));
    dispatchEvent(new Event("page:drawn"));
  };

  // The address changes only with the page, so that the old one's links and forms stay true.
  const follow = async (url) => {
    const { overtaken, page } = await ask(url);
    if (!overtaken) page ? navigation.navigate(url, { info: page }) : location.assign(url);
  };

  // Here the address has changed already, so the old page takes no more taps.
  const goBack = async (url) => {
    if (!inPlace(main.dataset.watch) || !inPlace(url)) return location.reload();
    main.inert = true;
    const { overtaken, page } = await ask(url);
    if (!overtaken) page ? open(page, true) : location.reload();
  };

  window.navigation?.addEventListener("navigate", (event) => {
    const { destination, navigationType, info } = event;
    const back = navigationType === "traverse";
    if (back ? event.hashChange && !main.inert : destination.sameDocument) return;
    asking?.abort();
    waiting(false);
    if (!event.canIntercept || event.formData || navigationType === "reload") return;
    if (back) event.intercept({ handler: () => goBack(destination.url) });
    else if (info) event.intercept({ handler: async () => open(info, false) });
    else if (event.userInitiated && inPlace(main.dataset.watch) && inPlace(destination.url)) {
      event.preventDefault();
      follow(destination.url);
    }
  });
}
