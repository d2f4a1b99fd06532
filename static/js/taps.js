// A control that has just appeared, moved or changed its meaning ignores taps for a moment.
const taps = (() => {
  const MOMENT = 1000;
  const NUDGE = 8;
  const FINGER = 12;
  const held = new Map();

  const controls = () => [...document.querySelectorAll("main :is(button, a.button)")];
  // What a form acts on, apart from anything typed.
  const about = (form) => {
    const hidden = [...form.querySelectorAll("[type=hidden]")];
    const sent = hidden.filter(({ name }) => !["key", "csrfmiddlewaretoken"].includes(name));
    return JSON.stringify([form.getAttribute("action"), sent.map(({ value }) => value)]);
  };
  const meaning = (control) => JSON.stringify([control.textContent, control.value, control.href, control.form && about(control.form)]);
  const inView = ({ top, bottom }) => bottom > 0 && top < innerHeight;

  const hold = (control, time = MOMENT) => {
    clearTimeout(held.get(control));
    control.setAttribute("aria-disabled", "true");
    const release = () => (held.delete(control), control.removeAttribute("aria-disabled"));
    held.set(control, setTimeout(release, time));
  };

  const survey = () => {
    const boxes = controls().map((each) => [each, each.getBoundingClientRect()]);
    return new Map(boxes.filter(([, box]) => inView(box)).map(([each, box]) => [each, [box, meaning(each)]]));
  };
  const holdChanged = (before) => {
    const changed = [...survey()].filter(([control, [box, means]]) => {
      const [was, meant] = before.get(control) ?? [];
      return meant !== means || Math.hypot(box.x - was.x, box.y - was.y) >= NUDGE;
    });
    for (const control of held.keys()) control.setAttribute("aria-disabled", "true");
    for (const [control] of changed) hold(control);
  };
  const across = (change) => {
    const before = survey();
    change();
    holdChanged(before);
  };

  // htmx swaps in previews by itself, with nothing else running between these two events.
  let beforeSwap;
  addEventListener("htmx:beforeSwap", () => (beforeSwap = survey()));
  addEventListener("htmx:afterSwap", () => holdChanged(beforeSwap));

  // A page can open in place between the halves of a double tap. By this event it has scrolled.
  let finger;
  window.navigation?.addEventListener("navigatesuccess", () => {
    const under = ({ left, right, top, bottom }) =>
      finger.x > left - FINGER && finger.x < right + FINGER && finger.y > top - FINGER && finger.y < bottom + FINGER;
    for (const control of finger ? controls() : []) if (under(control.getBoundingClientRect())) hold(control);
    finger = null;
  });

  addEventListener("click", (event) => {
    finger = event.detail ? event : null;
    // Enter, below, is aimed by the field that it is typed in and not by a place on the screen.
    if (!event.isTrusted || !held.has(event.target.closest?.("button, a"))) return;
    event.preventDefault();
    event.stopPropagation();
  }, true);

  // Enter presses the button of the part that the field is in. Among several buttons that each
  // carry a choice, such as worlds to fly to, it presses none.
  addEventListener("keydown", (event) => {
    const { target, key, isComposing, repeat } = event;
    if (key !== "Enter" || isComposing || !target.matches("form[method=post] input")) return;
    event.preventDefault();
    const own = target.closest("details")?.querySelector("[type=submit]");
    const button = own ?? target.form.querySelector("[type=submit]:not([name])");
    if (button && !repeat) button.click();
  });

  return { about, across, hold, holdAll: () => controls().forEach((each) => hold(each)) };
})();
