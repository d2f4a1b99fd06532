// Keeps what is happening now in view: pinned if it is small, and brought to whoever caused it.
{
  const root = document.documentElement;
  const SHARE = 1 / 3;
  const A_FEW = 3;
  let tapped;

  const pin = () => {
    const [now, tabs] = ["now", "tabs"].map((id) => document.getElementById(id));
    const typing = document.activeElement.matches("input:not([type=checkbox], [type=radio]), textarea");
    // A waiting roll that has scrolled away takes the pinned place, as one line.
    const away = document.querySelector("#turn .active")?.getBoundingClientRect().bottom < 80;
    const [height, status] = [now?.offsetHeight, document.getElementById("status").offsetHeight];
    const fits = now && !typing && height + tabs.offsetHeight <= innerHeight * SHARE;
    // All measuring comes before any change, so that the page is laid out once.
    root.classList.toggle("turn-away", away);
    root.classList.toggle("now-pinned", Boolean(fits) && !away);
    // Even while the roll is away, since a jump back to it pins the result again.
    root.style.setProperty("--pinned", `${fits ? height : 0}px`);
    document.querySelector(".news")?.style.setProperty("--status", `${status}px`);
  };

  const inView = (part) => {
    const { top, bottom } = part.getBoundingClientRect();
    const tabs = document.getElementById("tabs").getBoundingClientRect();
    return top > -1 && bottom <= (tabs.top > innerHeight / 2 ? tabs.top : innerHeight) + 1;
  };

  const bringUp = ({ id, free, called, plate }) => {
    // While a procedure waits on the bridge, a free roll shows on its character's card.
    const card = free && document.querySelector(".last-roll");
    // A form that is still there, on a waiting roll's plate, has its result beside it.
    if (document.getElementById(id)?.closest(".active")) return;
    // The last call's rerolls are on its card, which may be screens away from where the call was.
    const answered = called && !document.querySelector("form.called") && card;
    // A plate that gives way to a shorter one, as the port does on departure, would leave the
    // page scrolled past both.
    const next = plate && !document.getElementById(plate) && document.querySelector("#turn > section");
    if (next && !answered && next.getBoundingClientRect().top < 0) next.scrollIntoView();
    const part = answered || document.getElementById("now") || card || document.getElementById("procedure");
    if (!part || inView(part)) return;
    // Typed dice are done with, and a phone's keyboard would cover the result.
    if (document.activeElement.matches("input")) document.activeElement.blur();
    pin();
    if (!inView(part)) part.scrollIntoView({ block: part === card ? "nearest" : "start" });
  };

  const tellOfMissed = (seen) => {
    const missed = document.getElementById("missed");
    const count = [...document.querySelectorAll(".news .event")].filter(({ id }) => id.split("-")[1] > seen).length;
    if (!missed || count < A_FEW) return;
    missed.textContent = `${count}${count < missed.dataset.most ? "" : " or more"} entries came while you were away.`;
    missed.hidden = false;
    sending.say(missed.textContent);
  };

  addEventListener("form:sending", ({ target }) => {
    tapped = {
      id: target.getAttribute("id"),
      free: target.matches(".free-roll, .called, .last-roll form"),
      called: target.matches(".called"),
      plate: target.closest("#turn > section")?.id,
    };
  });
  addEventListener("form:answered", ({ detail }) => {
    if (detail.refused) tapped = null;
    else if (tapped) tapped.answered = true;
    if (tapped?.shown) taps.across(() => bringUp(tapped)), (tapped = null);
  });
  addEventListener("page:leaving", () => (tapped = null));
  addEventListener("live:updated", ({ detail: { seen, away } }) => {
    if (away) tellOfMissed(seen);
    const newest = [...document.querySelectorAll("#now .event")].pop();
    if (tapped?.answered) bringUp(tapped), (tapped = null);
    else if (tapped) tapped.shown = true;
    // Everyone else stays where they were, and is told.
    else if (!away && newest?.id.split("-")[1] > seen && !inView(newest)) sending.say(newest.firstElementChild.textContent);
  });
  // A press moves the focus. Pinning before its release would cover the button and lose the click.
  let isPressed = false;
  addEventListener("mousedown", () => (isPressed = true));
  for (const release of ["mouseup", "dragend", "contextmenu"]) addEventListener(release, () => setTimeout(() => ((isPressed = false), pin())));
  for (const change of ["resize", "scroll", "focusin", "focusout"]) addEventListener(change, () => isPressed || pin());
  addEventListener("page:drawn", pin);
  // The stencil typeface changes heights when it arrives.
  document.fonts.ready.then(pin);
  pin();
}
