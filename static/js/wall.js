// Fits each panel of the wall to its box, and keeps the display awake.
{
  const MAP = [620, 560];
  const fit = () => {
    for (const part of document.querySelectorAll("[data-fit]")) {
      const box = part.parentElement;
      let zoom = Number(part.dataset.fit);
      do part.style.zoom = zoom;
      while ((box.scrollHeight > box.clientHeight || box.scrollWidth > box.clientWidth) && (zoom *= 0.9) > 0.2);
    }
    const map = document.getElementById("verse");
    if (map) map.style.zoom = Math.min(map.parentElement.clientWidth / MAP[0], map.parentElement.clientHeight / MAP[1]);
  };
  for (const change of ["resize", "live:updated"]) addEventListener(change, fit);
  document.fonts.ready.then(fit);
  fit();

  // Browsers offer this only over HTTPS or on the server's own machine, and drop it when the tab hides.
  const stayAwake = () => document.hidden || navigator.wakeLock?.request().catch(() => {});
  document.addEventListener("visibilitychange", stayAwake);
  stayAwake();
}
