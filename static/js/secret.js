// The GM's one switch for secret rolls. It lives in this browser, so no update, Back or other tab
// can turn it off, and it holds from the instant of the tap.
{
  const box = () => document.getElementById("secret");
  const on = () => Boolean(box() && localStorage[box().dataset.remember]);
  const show = () => {
    if (box()) box().checked = on();
    document.documentElement.classList.toggle("in-secret", on());
  };

  addEventListener("change", ({ target }) => {
    if (target !== box()) return;
    localStorage[target.dataset.remember] = target.checked ? "on" : "";
    show();
  });
  addEventListener("form:sending", ({ target, detail: body }) => {
    if (target.matches(".free-roll") && on()) body.set("secret", "on");
  });
  for (const change of ["storage", "pageshow", "page:drawn"]) addEventListener(change, show);
  show();
}
