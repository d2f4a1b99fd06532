// Draws the charts from the same rows as their tables, in the page's own colours.
{
  const figures = () => document.getElementById("charts").dataset.figures;
  let drawn = figures();
  let data = JSON.parse(drawn);

  const colour = (name, alpha = 1) => {
    const probe = document.body.appendChild(document.createElement("i"));
    probe.style.color = `var(--${name})`;
    const [red, green, blue] = getComputedStyle(probe).color.match(/[\d.]+/g);
    probe.remove();
    return `rgba(${red}, ${green}, ${blue}, ${alpha})`;
  };
  const inked = (name) => ({ borderColor: colour(name), backgroundColor: colour(name) });
  const bySign = (amounts) => {
    const [profit, loss] = [colour("good"), colour("bad")];
    return amounts.map((amount) => (amount < 0 ? loss : profit));
  };
  const along = (text) => ({ type: "linear", title: { display: true, text }, ticks: { precision: 0, includeBounds: false } });
  const platinum = { ticks: { callback: (value) => `${value.toLocaleString("en")}p` } };
  const steps = Object.keys(data.ladder).map(Number);
  const ladder = {
    min: Math.min(...steps),
    max: Math.max(...steps),
    ticks: { stepSize: 1, autoSkip: false, callback: (step) => data.ladder[step] },
  };
  const onLadder = { callbacks: { label: (item) => `${item.dataset.label}: ${data.ladder[item.parsed.y]}` } };
  const noLegend = { legend: { display: false } };

  const charts = {
    die(rows) {
      const points = (some) => some.map((row) => ({ x: row.at, y: row.step }));
      const marks = (label, pointStyle, name, pointRadius) => ({
        label, data: points(rows.filter((row) => row.cause === label)), showLine: false, pointStyle, pointRadius, clip: false, ...inked(name),
      });
      return {
        type: "line",
        data: {
          datasets: [
            marks("Spend", "rectRot", "good", 6),
            marks("Loan", "triangle", "bad", 9),
            { label: "Business die", data: points(rows), stepped: true, pointRadius: 0, clip: false, ...inked("lamp") },
          ],
        },
        options: { scales: { x: { ...along("Month"), bounds: "data" }, y: ladder }, plugins: { tooltip: onLadder } },
      };
    },
    fan(rows) {
      const line = (label, index, more) => ({
        label, data: rows.map((row) => ({ x: row.ahead, y: row.steps[index] })), pointRadius: 0, borderWidth: 0, clip: false, ...more,
      });
      const band = (alpha) => ({ fill: "+1", backgroundColor: colour("lamp", alpha) });
      return {
        type: "line",
        data: {
          datasets: [
            line("Middle", 2, { borderWidth: 3, ...inked("ink") }),
            line("Half of futures", 1, band(0.5)),
            line("", 3),
            line("9 in 10", 0, band(0.22)),
            line("", 4),
          ],
        },
        options: {
          scales: { x: { ...along("Months ahead"), max: rows.length - 1 }, y: ladder },
          plugins: { tooltip: onLadder, legend: { labels: { filter: (item) => item.text } } },
        },
      };
    },
    cash(rows) {
      const inks = bySign(rows.map((row) => row.cash));
      const balance = {
        label: "Balance",
        data: rows.map((row) => ({ x: row.day, y: row.cash })),
        stepped: true,
        pointRadius: 2,
        pointBackgroundColor: inks,
        pointBorderColor: inks,
        segment: { borderColor: ({ p0DataIndex }) => inks[p0DataIndex] },
        fill: { target: "origin", above: colour("good", 0.15), below: colour("bad", 0.35) },
      };
      return {
        type: "line",
        data: { datasets: [balance] },
        options: { scales: { x: along("Day"), y: { beginAtZero: true, ...platinum } }, plugins: noLegend },
      };
    },
    earnings(rows) {
      const earned = rows.map((row) => row.earned);
      return {
        type: "bar",
        data: { labels: rows.map((row) => row.kind.replace(" ", "\n").split("\n")), datasets: [{ label: "Take-home", data: earned, backgroundColor: bySign(earned) }] },
        options: { indexAxis: "y", scales: { x: platinum }, plugins: noLegend },
      };
    },
  };

  const draw = () => {
    Object.assign(Chart.defaults, { color: colour("faded"), borderColor: colour("seam", 0.6), animation: false, maintainAspectRatio: false });
    Chart.defaults.plugins.legend.labels.usePointStyle = true;
    for (const [name, configure] of Object.entries(charts)) {
      const canvas = document.getElementById(`chart-${name}`);
      if (!canvas) continue;
      Chart.getChart(canvas)?.destroy();
      new Chart(canvas, configure(data[name]));
    }
  };
  draw();
  addEventListener("live:updated", () => {
    if (drawn === figures()) return;
    data = JSON.parse((drawn = figures()));
    draw();
  });
  new MutationObserver(draw).observe(document.documentElement, { attributeFilter: ["data-theme"] });
}
