// Adding, removing and rewording the steps of a plan under review.
import { byId, copyOf } from "../dom.js";

const form = byId("review");
const list = form.querySelector(".review-steps");
const add = byId("add-step");

function count() {
  add.disabled = list.children.length >= Number(form.dataset.maxSteps);
}

add.addEventListener("click", () => {
  list.appendChild(copyOf("new-step")).querySelector("textarea").focus();
  count();
});

list.addEventListener("click", ({ target }) => {
  if (!target.closest("[data-remove]")) return;
  target.closest("li").remove();
  count();
  add.focus();
});

// The searches proposed for a title would not serve another, so they go unless the user has edited them.
list.addEventListener("input", ({ target }) => {
  const searches = target.closest("li").querySelector("[name=queries]");
  if (target === searches) searches.dataset.edited = "";
  if ("edited" in searches.dataset) return;
  searches.value = target.value === target.defaultValue ? searches.defaultValue : "";
});

count();
