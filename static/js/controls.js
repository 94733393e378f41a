// What every page shares: menus, dialogs, copy and print buttons, and forms that are sent once.
import { openDialog } from "./forms.js";
import "./zone.js";

function closeMenus(except) {
  for (const menu of document.querySelectorAll(".menu[open]")) {
    if (menu === except) continue;
    if (menu.contains(document.activeElement)) menu.querySelector("summary").focus();
    menu.open = false;
  }
}

async function copy(button) {
  if (navigator.clipboard) {
    await navigator.clipboard.writeText(button.dataset.copy);
  } else {
    // A portal on plain HTTP has no clipboard interface.
    const put = (event) => {
      event.clipboardData.setData("text/plain", button.dataset.copy);
      event.preventDefault();
    };
    document.addEventListener("copy", put, { once: true });
    document.execCommand("copy");
  }
  const label = button.querySelector("span") ?? button;
  label.dataset.idle ??= label.textContent;
  label.textContent = button.dataset.copied;
  setTimeout(() => (label.textContent = label.dataset.idle), 1500);
}

document.addEventListener("click", ({ target }) => {
  closeMenus(target.closest("button") ? null : target.closest(".menu"));
  const button = target.closest("button");
  if (!button) return;
  if ("copy" in button.dataset) copy(button);
  if ("opens" in button.dataset) openDialog(document.getElementById(button.dataset.opens), { ...button.dataset });
  if ("closes" in button.dataset) button.closest("dialog").close();
  if ("print" in button.dataset) print();
});

document.addEventListener("keydown", (event) => {
  if (event.key === "Escape") closeMenus();
});

document.addEventListener("submit", (event) => {
  const form = event.target;
  if (!("once" in form.dataset) || event.defaultPrevented) return;
  if (form.ariaBusy) event.preventDefault();
  form.ariaBusy = "true";
  // The user may stop a slow page from loading, and must then be able to send again.
  setTimeout(() => (form.ariaBusy = null), 1000 * (form.dataset.once || 3));
});

// The address asked for this dialog, and a reload should not ask again.
for (const dialog of document.querySelectorAll("dialog[data-open]")) {
  dialog.showModal();
  history.replaceState(null, "", location.pathname);
}

// Typing then replaces the old name, where it would go before it.
document.querySelector("input[data-select]")?.select();
