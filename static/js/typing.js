// What somebody has typed: any field that differs from its default, however it came to.
const typing = (() => {
  const ticks = (field) => ["checkbox", "radio"].includes(field.type);
  const value = (field) => (ticks(field) ? field.checked : field.value);
  const set = (field, to) => (field[ticks(field) ? "checked" : "value"] = to);
  const usual = (field) => {
    if (field.options) return ([...field.options].find((each) => each.defaultSelected) ?? field.options[0])?.value ?? "";
    return ticks(field) ? field.defaultChecked : field.defaultValue;
  };
  const fields = (within) => [...within.querySelectorAll("input[name]:not([type=hidden], [type=file]), select, textarea")];
  const typed = (within = document) =>
    new Map(fields(within).filter((field) => value(field) !== usual(field)).map((field) => [field, value(field)]));

  const restore = (values) => {
    for (const [field, to] of values) {
      const gone = field.options && ![...field.options].some((each) => each.value === to);
      if (!gone && value(field) !== to) set(field, to);
    }
  };

  const keeps = (field) => field.hasAttribute("data-keeps");
  const reveal = (field) => field.closest("details")?.setAttribute("open", "");
  const enter = (field, to) => {
    set(field, to);
    field.dispatchEvent(new Event("input", { bubbles: true }));
  };

  // Only what still reads as it was sent: the next thing may be half typed by now.
  const clear = (values) => {
    for (const [field, sent] of values) if (value(field) === sent && !keeps(field)) enter(field, usual(field));
  };

  // Undoes `clear`, and says whether it did. Not once the next thing is begun, or the two would mix.
  const putBack = (values) => {
    const cleared = [...values].filter(([field]) => field.form && !keeps(field));
    if (!cleared.length || ![...typed(cleared[0][0].form).keys()].every(keeps)) return false;
    for (const [field, sent] of cleared) reveal(field), enter(field, sent);
    return true;
  };

  // What cannot be seen is not sent, so closing an optional part empties it.
  addEventListener("toggle", ({ target }) => {
    if (!target.matches("[data-optional]:not([open])")) return;
    const ticked = target.querySelector("[type=radio]:checked");
    clear(typed(target));
    for (const radio of ticked?.form.querySelectorAll("[type=radio]") ?? []) radio.checked = radio.defaultChecked;
  }, true);

  // Browsers differ in what Back refills, and some refill fields that nobody touched. So forms
  // turn that off, and unsent typing is kept here instead.
  const address = () => `draft ${location.pathname}${location.search}`;
  // On Back, the address changes before the page does.
  let here = address();
  const stored = (page) => JSON.parse(sessionStorage[page] ?? "[]");
  const draft = (values) => {
    const kept = [...values].filter(([field]) => field.id && field.type !== "password" && field.form?.method === "post");
    return { page: here, values: kept.map(([field, to]) => [field.id, to, keeps(field)]) };
  };
  const isHere = ({ page }) => page === here;
  const fieldsOf = ({ page, values }) =>
    new Map(page === here ? values.map(([id, to]) => [document.getElementById(id), to]).filter(([field]) => field) : []);

  // What has been sent is no longer a draft, whichever page learns of it.
  const forget = ({ page, values }) => {
    const sent = new Map(values.filter(([, , kept]) => !kept));
    sessionStorage[page] = JSON.stringify(stored(page).filter(([id, to]) => sent.get(id) !== to));
  };

  const refill = () => {
    restore(fieldsOf({ page: here, values: stored(here) }));
    for (const field of typed().keys()) reveal(field);
  };
  for (const leaving of ["pagehide", "page:leaving"]) addEventListener(leaving, () => (sessionStorage[here] = JSON.stringify(draft(typed()).values)));
  addEventListener("page:opened", ({ detail: { back } }) => {
    here = address();
    if (back) refill();
  });
  if (performance.getEntriesByType("navigation")[0]?.type === "back_forward") refill();

  return { value, typed, restore, clear, putBack, draft, isHere, fieldsOf, forget };
})();
