// The theme follows the system until the switch is used. The admin keeps its choice under the same key.
{
  const root = document.documentElement;
  const system = () => (matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light");
  root.dataset.theme = localStorage.getItem("theme") ?? "auto";

  document.addEventListener("click", (event) => {
    if (!event.target.closest("[data-theme-switch]")) return;
    const shown = root.dataset.theme === "auto" ? system() : root.dataset.theme;
    const next = shown === "dark" ? "light" : "dark";
    root.dataset.theme = next === system() ? "auto" : next;
    localStorage.setItem("theme", root.dataset.theme);
  });
}
