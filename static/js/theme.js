// Runs before the first paint, so that the theme never flashes.
{
  const root = document.documentElement;
  const light = matchMedia("(prefers-color-scheme: light)");
  const apply = () => {
    const chosen = ["dark", "light"].includes(localStorage.theme) && localStorage.theme;
    root.dataset.theme = chosen || (light.matches ? "light" : "dark");
  };
  addEventListener("click", (event) => {
    if (event.target.id !== "theme") return;
    localStorage.theme = root.dataset.theme === "dark" ? "light" : "dark";
    apply();
  });
  light.addEventListener("change", apply);
  apply();
}
