// Adding and removing the steps of a plan under review.
import { byId, copyOf } from "../dom.js";

const form = byId("review");
const list = form.querySelector(".review-steps");
const add = byId("add-step");

function count() {
  add.disabled = list.children.length >= Number(form.dataset.maxSteps);
  for (const price of form.querySelectorAll("[data-columns]")) price.hidden = Number(price.dataset.columns) !== list.children.length;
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

form.addEventListener("refill", ({ detail: typed }) => {
  list.replaceChildren(...(typed.get("title") ?? []).map(() => copyOf("new-step")));
  count();
});

count();
