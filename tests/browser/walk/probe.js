// Init script that runs before the page's scripts. Freezes timers, fills forms and reads the DOM.
window.probe = (() => {
  // Timers of 300 to 1000 ms fire only in advanceClock(), and longer ones never fire, so that
  // results do not depend on machine speed.
  const nativeSetTimeout = setTimeout.bind(window);
  const nativeClearTimeout = clearTimeout.bind(window);
  const frozenTimers = new Map();
  let nowMs = 0;
  performance.now = () => nowMs;
  window.setTimeout = (callback, delayMs = 0) => {
    if (delayMs < 300) return nativeSetTimeout(callback, delayMs);
    const timerId = nativeSetTimeout(() => {});
    if (delayMs <= 1000) frozenTimers.set(timerId, callback);
    return timerId;
  };
  window.clearTimeout = (timerId) => {
    frozenTimers.delete(timerId);
    nativeClearTimeout(timerId);
  };
  const advanceClock = () => {
    nowMs += 1000;
    for (const [timerId, callback] of [...frozenTimers]) {
      if (frozenTimers.delete(timerId)) callback();
    }
  };

  let isUnloading = false;
  addEventListener("beforeunload", () => (isUnloading = true));
  const hasAppScripts = () => typeof sending !== "undefined";
  addEventListener("submit", () => (isUnloading ||= !hasAppScripts()));
  const isIdle = () =>
    document.readyState === "complete" &&
    document.fonts.status === "loaded" &&
    !isUnloading &&
    !(hasAppScripts() && sending.busy());

  const findButton = (formId) => {
    const buttons = [...(document.getElementById(formId)?.querySelectorAll("[type=submit]") ?? [])];
    return buttons.find((button) => button.matches(".primary")) ?? buttons[0];
  };
  const getButtonValue = (formId) => findButton(formId)?.value;
  const expandDetails = (button) => button.closest("details")?.setAttribute("open", "");

  // Scrolls the submit button into view and returns its centre, or null if there is none.
  const locateButton = (formId) => {
    advanceClock();
    const button = findButton(formId);
    if (!button) return null;
    expandDetails(button);
    button.scrollIntoView({ block: "center" });
    const { x, y, width, height } = button.getBoundingClientRect();
    return [x + width / 2, y + height / 2];
  };

  // Returns a non-default value for `field`. Variants 0 and 1 give different values.
  const generateValue = (field, variant) => {
    if (field.options) {
      const options = [...field.options];
      return options.filter((option) => option.value && !option.defaultSelected).at(variant)?.value;
    }
    if (field.inputMode === "numeric" || /^\d+$/.test(field.defaultValue)) {
      return Number(field.defaultValue) + variant + 1;
    }
    return `${field.defaultValue} ${["mine", "theirs"][variant]}`.trim();
  };

  // Fills empty required fields, those named in `values`, and the first conflict-checked field.
  const fillForm = (formId, values, variant) => {
    const button = findButton(formId);
    if (!button) return;
    expandDetails(button);
    const form = document.getElementById(formId);
    const fields = [...form.elements].filter(
      (element) => element.matches("input, select, textarea") && element.checkVisibility(),
    );
    const fieldToEdit = fields.find(
      (field) => form.elements[`initial-${field.name}`] && field.type !== "checkbox",
    );
    for (const field of fields) {
      const isMissing = field.required && !field.value;
      if (field.type === "file") {
        const transfer = new DataTransfer();
        transfer.items.add(new File([values[field.name]], "campaign.json"));
        field.files = transfer.files;
      } else if (field.name in values || field === fieldToEdit || isMissing) {
        field.value = values[field.name] ?? generateValue(field, variant) ?? field.value;
        field.dispatchEvent(new Event("input", { bubbles: true }));
      }
    }
  };

  const readText = (selector) =>
    [...document.querySelectorAll(selector)]
      .map((element) => element.textContent.trim())
      .join(" ")
      .trim();
  const listDirtyFields = () => (hasAppScripts() ? [...typing.typed().keys()] : []);
  const readFeedback = () => ({
    error: readText("[data-error], .errorlist"),
    notice: readText("#notice"),
    status: readText("#said, .messagelist"),
    dirtyFields: listDirtyFields()
      .filter((field) => !field.hasAttribute("data-keeps"))
      .map((field) => field.name),
  });

  const IGNORED_ATTRIBUTES = /^(aria-(busy|disabled|invalid)|data-part|open|style|class)$/;
  const serializeNode = (node, dirtyNames) => {
    if (node.nodeType === Node.TEXT_NODE) {
      return node.data.trim() ? [node.data.trim().replace(/\s+/g, " ")] : [];
    }
    if (!node.matches?.(":not([data-error], [name=key], [name=csrfmiddlewaretoken])")) return [];
    if (dirtyNames.includes(node.getAttribute("name")?.replace(/^initial-/, ""))) return [];
    if (node.matches("[data-own]:not([hx-get])")) return [];
    // A script rewrites the text of <time> in the local time zone.
    if (node.matches("time")) return [node.dateTime];
    const attributes = [...node.attributes]
      .filter(({ name, value }) => !IGNORED_ATTRIBUTES.test(name) && (value || name !== "value"))
      .map(({ name, value }) => `${name}=${value}`)
      .sort();
    const classes = [...node.classList].filter((name) => !/^(fresh|htmx-)/.test(name));
    const isField = node.matches("input, select, textarea");
    const fieldState = isField ? [`.value=${node.value} .checked=${node.checked}`] : [];
    const tag = [node.localName, ...classes, ...attributes, ...fieldState].join(" ");
    const children = [...node.childNodes].flatMap((child) => serializeNode(child, dirtyNames));
    return [`<${tag}>`, ...children];
  };

  // Returns two arrays of lines to diff: the current DOM, and a fresh load of the same URL.
  const serializeCurrentAndFresh = async () => {
    const fetchText = async (url) => (await fetch(url)).text();
    const html = await fetchText(location.href);
    const freshDocument = new DOMParser().parseFromString(html, "text/html");
    for (const preview of freshDocument.querySelectorAll("[hx-get]")) {
      const form = document.getElementById(preview.id)?.closest("form") ?? undefined;
      const query = new URLSearchParams(new FormData(form));
      preview.innerHTML = await fetchText(`${preview.getAttribute("hx-get")}?${query}`);
    }
    const dirtyNames = [...typing.typed().keys()].map((field) => field.name);
    return [document, freshDocument].map((root) => {
      const regions = [...root.querySelectorAll("#tabs, #main")];
      return [root.title, ...regions.flatMap((region) => serializeNode(region, dirtyNames))];
    });
  };

  return { isIdle, getButtonValue, locateButton, fillForm, readFeedback, serializeCurrentAndFresh };
})();
