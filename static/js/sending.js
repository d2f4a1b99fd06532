// The one way that a form is sent. Each tap gets a one-time key, which lasts until it is answered.
const sending = (() => {
  const DOUBLE_TAP = 400;
  const PATIENCE = 20000;
  const AGAIN = "Try again: it will not count twice.";
  const flying = new Set();
  let queue = Promise.resolve();
  let leaving, last;

  // Another page may have a form of the same id.
  const idHere = (tap) => (typing.isHere(tap.draft) ? tap.id : null);

  const refused = (tap, texts) => {
    const id = idHere(tap);
    taps.across(() => notices.refuse({ ...tap, id }, id ? texts : { tap: `“${tap.label}” was not done.`, ...texts }));
    dispatchEvent(new CustomEvent("form:answered", { detail: { ...tap, id, refused: true } }));
  };

  // Where the log shows, its new line is the answer.
  const answerWith = ({ says, logged }) => {
    if (!logged || !document.querySelector("#now, #procedure")) notices.say(says);
  };

  const done = (tap, { to, says, logged }) => {
    if (!tap.emptied) typing.clear(tap.typed);
    typing.forget(tap.draft);
    const elsewhere = to && to !== location.pathname + location.search;
    // A page that does not keep itself current is loaded again. Whoever has left is only told.
    if (!tap.left && (elsewhere || !document.querySelector("[data-watch]"))) {
      leaving = true;
      sessionStorage.answer = JSON.stringify({ says, logged });
      return elsewhere ? location.assign(to) : location.reload();
    }
    if (tap.late || tap.left) notices.sayAlso(`${tap.left ? `“${tap.label}”` : "That"} went through. ${says}`);
    else answerWith({ says, logged });
    dispatchEvent(new CustomEvent("form:answered", { detail: tap }));
  };

  // Anything but the app's own answer is no answer: a proxy's error says nothing of the action.
  const post = async (tap, headers = {}) => {
    const impatient = new AbortController();
    const timer = tap.files ? null : setTimeout(() => impatient.abort(), PATIENCE);
    // Any sign-in since the form was drawn has outdated its token. The key leaves the token out.
    if (pending.csrf()) tap.body.set("csrfmiddlewaretoken", pending.csrf());
    try {
      const options = { method: "POST", body: tap.body, signal: impatient.signal };
      const answer = await fetch(tap.url, { ...options, headers: { "HX-Request": "true", ...headers } });
      if (answer.status === 413) return { errors: { "": "That is too large for this server." } };
      const sent = answer.headers.has("Firefly-Ledger") ? await answer.json() : null;
      return answer.status < 500 ? sent : { fault: sent.errors[""] };
    } catch {
      return null;
    } finally {
      clearTimeout(timer);
    }
  };

  const noAnswer = (tap) => notices.warn(tap.key, tap.fault ?? `No answer from the server about “${tap.label}”. ${AGAIN}`);

  const findOut = async (tap, { warn }) => {
    const answer = await post(tap, { "Only-Ask": "true" });
    if (!pending.has(tap)) return;
    if (answer && "says" in answer) {
      pending.drop(tap);
      notices.warn(tap.key);
      done({ ...tap, late: true }, answer);
    } else if (tap.missing) {
      // Said already. It is still asked after, since it may only be slow.
    } else if (answer?.arrived === false) {
      pending.keep(Object.assign(tap, { missing: true, at: Date.now() }));
      if (!tap.fault) notices.warn(tap.key, `“${tap.label}” did not go through. ${AGAIN}`);
    } else if (warn) noAnswer(tap);
  };
  const unanswered = () => pending.all().filter((tap) => !flying.has(tap));
  const findOutAll = (options = {}) => unanswered().forEach((tap) => tap.files || findOut(tap, options));

  const land = (tap) => {
    flying.delete(tap);
    document.getElementById(idHere(tap))?.removeAttribute("aria-busy");
  };
  const putBack = (tap) => {
    if (tap.emptied) taps.across(() => (tap.emptied = !typing.putBack(tap.typed)));
  };

  const deliver = async (tap) => {
    const answer = flying.has(tap) && (await post(tap));
    if (!flying.has(tap)) return;
    land(tap);
    if (!answer || answer.fault || answer.errors) putBack(tap);
    if (answer && !answer.fault) {
      pending.drop(tap);
      return answer.errors ? refused(tap, answer.errors) : done(tap, answer);
    }
    tap.fault = answer?.fault;
    noAnswer(tap);
    findOutAll();
  };

  addEventListener("submit", (event) => {
    const { target: form, submitter: button } = event;
    if (form.method !== "post") return;
    event.preventDefault();
    const id = form.getAttribute("id");
    const typed = typing.typed(form);
    const draft = typing.draft(typed);
    const body = new FormData(form);
    if (button?.name) body.append(button.name, button.value);
    // A value put back to what the form first showed is an edit too, which only this side can tell.
    for (const { name } of typed.keys()) if (body.has(`initial-${name}`)) body.set(`touched-${name}`, "on");
    form.dispatchEvent(new CustomEvent("form:sending", { bubbles: true, detail: body }));
    const chosen = [...body.values()].filter((each) => each instanceof File).map(({ name, size }) => [name, size]);
    const entered = [...typed].map(([{ name }, value]) => [name, value]);
    const meant = JSON.stringify([location.pathname, id, button?.name, button?.value, body.get("secret"), entered, chosen]);
    const twice = last?.id === id && last.button === button && performance.now() - last.at < DOUBLE_TAP;
    const repeats = form.hasAttribute("data-repeats");
    const waiting = [...flying].some((each) => idHere(each) === id) && !repeats;
    if (leaving || twice || waiting) return;
    // Read before the question, so that an answer to it is an answer about what showed.
    const [url, about] = [form.getAttribute("action"), taps.about(form)];
    if (form.dataset.confirm && !confirm(form.dataset.confirm)) return;

    body.set("key", crypto.getRandomValues(new Uint32Array(4)).join("-"));
    const files = form.enctype === "multipart/form-data";
    const password = Boolean(form.querySelector("[type=password]"));
    const label = (button?.firstChild.textContent ?? "").trim();
    const fresh = { key: body.get("key"), id, meant, about, label, url, files, password, body: files ? body : new URLSearchParams(body) };
    // While the first tap may have arrived, a retry is that tap over again, whatever updates have
    // done to the form since. One that is missing stands only for a tap about the same thing.
    const first = unanswered().find((each) => each.meant === meant);
    if (first) pending.drop(first);
    const same = first && (!first.missing || first.about === about);
    const tap = { ...(same ? first : fresh), button, typed, draft, at: Date.now(), emptied: repeats };
    for (const state of ["missing", "fault", "left"]) delete tap[state];
    last = { id, button, at: performance.now() };
    notices.clear();
    flying.add(tap);
    pending.keep(tap);
    // The next tap may come before this one's answer, and must not send the same dice.
    if (repeats) typing.clear(typed);
    form.setAttribute("aria-busy", "true");
    if (button) taps.hold(button, DOUBLE_TAP);
    queue = queue.then(() => deliver(tap)).catch(reportError);
  });

  const arrive = () => {
    leaving = false;
    pending.load();
    findOutAll({ warn: true });
  };
  for (const chance of ["live:updated", "live:restored", "online"]) addEventListener(chance, () => findOutAll());
  addEventListener("pageshow", ({ persisted }) => persisted && arrive());
  // Back may revive this page, which must not then send what another has said did not go through.
  addEventListener("pagehide", () => {
    for (const tap of pending.all()) tap.left = true;
    flying.forEach(land);
    queue = Promise.resolve();
  });

  addEventListener("page:asked", () => pending.all().forEach((tap) => (tap.left = true)));
  // Taps fly on through a page that opens in place, but their fields are gone or made anew.
  addEventListener("page:opened", () => {
    for (const tap of pending.all()) Object.assign(tap, { left: true, typed: typing.fieldsOf(tap.draft) });
    findOutAll();
  });

  if (sessionStorage.answer) {
    // The second half of a double tap must not land on the page that the first half opened.
    taps.holdAll();
    answerWith(JSON.parse(sessionStorage.answer));
    delete sessionStorage.answer;
  }
  arrive();

  const across = (change) => {
    notices.across(change);
    for (const tap of flying) document.getElementById(idHere(tap))?.setAttribute("aria-busy", "true");
  };

  return { across, say: notices.say, busy: () => leaving || flying.size > 0 };
})();
