/** Gives `show` the JSON at the address, again and again while the tab is in view, and at once when it comes back. */
export function whileShown(address, milliseconds, show) {
  async function look() {
    if (document.hidden) return;
    const response = await fetch(address, { redirect: "manual" }).catch(() => null);
    if (response?.ok) await show(await response.json());
  }
  setInterval(look, milliseconds);
  document.addEventListener("visibilitychange", look);
  return look;
}
