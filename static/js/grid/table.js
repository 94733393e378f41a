// The grid on a report's page, read from its markup (research/publishing/formats/html.py).
import { wordsOf } from "../report/passages.js";

export const frame = document.querySelector("#article .grid");
export const body = frame.querySelector("tbody");
export const heads = [...frame.querySelectorAll("thead th")];
export const questions = heads.map((head) => head.textContent);
// In the report's order, whatever the page's is.
export const rows = [...body.rows];

export const claimOf = (cell) => cell.firstElementChild;
export const textOf = (cell) => wordsOf(claimOf(cell)).trim();
export const has = (cell, state) => claimOf(cell).classList.contains(`claim-${state}`);
export const statusOf = (cell) => ["found", "absent", "unread", "closest"].find((status) => has(cell, status));
