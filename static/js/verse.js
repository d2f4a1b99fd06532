// The map's page: filtering the list of worlds, timing a course, and moving a world with a tap.
{
  const plain = (text) => text.normalize("NFKD").replace(/[\p{M}'’.]/gu, "").toLowerCase().trim();
  const filter = () => {
    const find = document.getElementById("find-world");
    if (!find) return;
    document.getElementById("finding").hidden = false;
    const rows = [...document.querySelectorAll(".gazetteer li")];
    for (const row of rows) row.hidden = !plain(row.textContent).includes(plain(find.value));
    document.getElementById("no-world").textContent = rows.every((row) => row.hidden) ? "No world matches that." : "";
  };

  // The buttons say what the typed days would do, not the suggested ones.
  const retime = () => {
    const box = document.getElementById("days");
    if (!box?.dataset.suggested) return;
    const typed = /^\s*\d+\s*$/.test(box.value);
    const days = Number(typed ? box.value : box.dataset.suggested);
    for (const span of box.form.querySelectorAll("[data-span]")) {
      span.textContent = typed ? `${days} ${days === 1 ? "day" : "days"}` : span.dataset.span;
    }
    for (const warning of box.form.querySelectorAll("[data-allowed]")) {
      const late = JSON.parse(warning.dataset.allowed).filter(([, most]) => days > most).map(([job]) => job);
      warning.textContent = late.length ? `Makes late: ${late.join(", ")}` : "";
      warning.hidden = !late.length;
    }
  };

  const moving = () => document.querySelector("#moving[open]");
  const parts = () => [moving().dataset.band.split(" ").map(Number), document.getElementById("move").elements];
  const preview = () => {
    if (!moving()) return;
    const [[inner, outer], { bearing, depth }] = parts();
    const [radius, angle] = [50 * (inner + ((outer - inner) * depth.value) / 100), (bearing.value * Math.PI) / 180];
    const mark = document.getElementById(moving().dataset.mark)?.firstElementChild;
    mark?.setAttribute("x", `${(50 + radius * Math.sin(angle)).toFixed(1)}%`);
    mark?.setAttribute("y", `${(50 - radius * Math.cos(angle)).toFixed(1)}%`);
  };
  addEventListener("click", (event) => {
    const box = moving() && event.target.closest("#verse")?.getBoundingClientRect();
    if (!box) return;
    event.preventDefault();
    const [x, y] = [(2 * (event.clientX - box.x)) / box.width - 1, (2 * (event.clientY - box.y)) / box.height - 1];
    const [[inner, outer], { bearing, depth }] = parts();
    bearing.value = Math.round((Math.atan2(x, -y) * 180) / Math.PI + 360) % 360;
    depth.value = Math.round((100 * (Math.hypot(x, y) - inner)) / (outer - inner));
    preview();
  });
  for (const change of ["input", "page:drawn", "pageshow"]) addEventListener(change, () => (filter(), retime(), preview()));
}
