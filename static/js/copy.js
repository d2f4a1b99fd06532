// Plain HTTP on a home network has no clipboard API; this older command works everywhere.
addEventListener("click", ({ target }) => {
  const text = target.dataset?.copyText;
  if (text) {
    // The command copies only from a field. If it fails, the field stays, to be copied by hand.
    document.getElementById("to-copy")?.remove();
    target.after(Object.assign(document.createElement("textarea"), { id: "to-copy", value: text, readOnly: true, rows: 8 }));
  }
  const source = document.getElementById(text ? "to-copy" : target.dataset?.copy);
  if (!source) return;
  source.focus();
  source.setSelectionRange(0, source.value.length);
  const copied = document.execCommand("copy");
  target.textContent = copied ? "Copied" : "Selected: copy it by hand";
  if (copied) target.focus();
  if (copied && text) source.remove();
});
