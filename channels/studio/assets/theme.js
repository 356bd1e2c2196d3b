// Runs before the first paint, so that a chosen theme never flashes the other one.
document.documentElement.dataset.theme = localStorage.getItem("theme") ?? "system";

document.addEventListener("click", ({ target }) => {
  if (!(target instanceof Element) || !target.closest("#theme")) return;
  const system = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
  const { dataset } = document.documentElement;
  const next = (dataset.theme === "system" ? system : dataset.theme) === "dark" ? "light" : "dark";
  dataset.theme = next === system ? "system" : next;
  localStorage.setItem("theme", dataset.theme);
});
