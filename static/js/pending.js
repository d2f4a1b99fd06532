// The taps that have had no answer yet, by key. They outlast the page, for the next to ask after.
const pending = (() => {
  const PREFIX = "tap ";
  // The server forgets a key after a week. A tap that it has not seen is on its way only briefly.
  const [UNKNOWN_FOR, MISSING_FOR] = [6 * 24 * 3600e3, 300e3];
  const all = new Map();

  // The cookie changes whenever somebody signs in.
  const cookie = document.currentScript.dataset.csrfCookie;
  const csrf = () => document.cookie.split("; ").find((each) => each.startsWith(`${cookie}=`))?.split("=")[1];

  const keep = (tap) => {
    all.set(tap.key, tap);
    if (tap.files || tap.password) return;
    const { button, typed, fault, body, ...plain } = tap;
    try {
      sessionStorage[PREFIX + tap.key] = JSON.stringify({ ...plain, body: String(body), signIn: csrf() });
    } catch {
      // Full storage must not stop the tap.
    }
  };

  const drop = ({ key }) => {
    all.delete(key);
    delete sessionStorage[PREFIX + key];
  };

  const load = () => {
    // An error page cannot ask, and leaves them for the page after it.
    if (!cookie) return;
    for (const name of Object.keys(sessionStorage).filter((each) => each.startsWith(PREFIX))) {
      const tap = JSON.parse(sessionStorage[name]);
      if (all.has(tap.key)) continue;
      if (tap.signIn === csrf() && Date.now() - tap.at < (tap.missing ? MISSING_FOR : UNKNOWN_FOR)) {
        all.set(tap.key, { ...tap, left: true, body: new URLSearchParams(tap.body), typed: typing.fieldsOf(tap.draft) });
        continue;
      }
      drop(tap);
      // Nobody can ask after it now, and it may have arrived.
      if (!tap.missing) typing.forget(tap.draft);
    }
  };

  return { csrf, keep, drop, load, has: (tap) => all.get(tap.key) === tap, all: () => [...all.values()] };
})();
