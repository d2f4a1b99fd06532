// What the page says about taps: good news that fades, warnings that stay, and refusals.
const notices = (() => {
  const TOGETHER = 1000;
  const notice = document.getElementById("notice");
  const said = document.getElementById("said");
  const revision = () => parseInt(document.getElementById("main")?.dataset.revision);
  const warnings = new Map();
  let refusal, saidAt;

  const say = (text) => {
    said.textContent = text;
    for (const fading of said.getAnimations()) fading.currentTime = 0, fading.play();
  };
  const sayAlso = (text) => {
    say(performance.now() - saidAt < TOGETHER ? `${said.textContent} ${text}` : text);
    saidAt = performance.now();
  };

  // One for each subject, so that news of one tap does not wipe out news of another.
  const warn = (subject, text = "") => {
    text ? warnings.set(subject, text) : warnings.delete(subject);
    const all = [...new Set(warnings.values())].join(" ");
    if (notice.textContent !== all) notice.textContent = all;
  };
  const dismiss = () => (warnings.clear(), warn());

  const removeErrors = () => {
    for (const old of document.querySelectorAll("[data-error]")) old.remove();
    for (const field of document.querySelectorAll("[aria-invalid]")) field.removeAttribute("aria-invalid");
  };

  // Each error goes by its field. The rest go by the button that was pressed, until play moves on.
  const showErrors = () => {
    removeErrors();
    if (!refusal) return [];
    const form = document.getElementById(refusal.id);
    const past = revision() > refusal.about;
    if (past) warn("refusal");
    else if (!form && refusal.texts.length) warn("refusal", refusal.texts.map(([, text]) => text).join(" "));
    if (!form) refusal.texts = [];
    return refusal.texts.flatMap(([name, text]) => {
      const field = [...form.elements].find((each) => each.name === name && name && each.type !== "hidden");
      if (past && !field) return [];
      const line = Object.assign(document.createElement("p"), { className: "notice bad", textContent: text });
      line.setAttribute("data-error", "");
      const beside = field ?? (refusal.button?.isConnected ? refusal.button : form.lastElementChild);
      (beside.closest(".field, .row, .pad, .split, .undo-redo") ?? beside).after(line);
      field?.setAttribute("aria-invalid", "true");
      field?.closest("details")?.setAttribute("open", "");
      return line;
    });
  };

  const refuse = ({ id, button }, texts) => {
    refusal = { id, button, texts: Object.entries(texts) };
    warn("refusal");
    const [first] = showErrors();
    first?.setAttribute("role", "alert");
    first?.scrollIntoView({ block: "nearest" });
  };

  const clear = () => {
    refusal = null;
    dismiss();
    removeErrors();
  };

  const across = (change) => {
    removeErrors();
    change();
    showErrors();
  };

  // A refused page is often behind, so the refusal is about the revision that it catches up to.
  addEventListener("live:current", () => refusal && (refusal.about ??= revision()));
  const alerts = notice.parentElement;
  new ResizeObserver(() => said.style.setProperty("--alerts", `${alerts.offsetHeight}px`)).observe(alerts);
  addEventListener("page:leaving", () => ((refusal = null), warn("refusal")));
  notice.addEventListener("click", dismiss);
  addEventListener("keydown", ({ key }) => key === "Escape" && dismiss());

  return { say, sayAlso, warn, refuse, clear, across };
})();
