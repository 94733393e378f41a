// A grid that fills in while its run is under way. Under a finished report there is no place for it.
import { byId, element } from "../dom.js";

export class LiveGrid {
  region = byId("live-grid");

  grid({ head, files }) {
    if (!this.region) return;
    this.region.hidden = false;
    this.region.querySelector("thead tr").replaceChildren(...head.map((text) => Object.assign(element("th", text), { scope: "col" })));
    this.rows = files.map((name) => {
      const row = element("tr", "", "waiting");
      row.append(Object.assign(element("th", name), { scope: "row" }));
      for (const question of head.slice(1)) row.insertCell().dataset.question = question;
      return row;
    });
    this.region.querySelector("tbody").replaceChildren(...this.rows);
  }

  "grid:row"({ row, cells }) {
    const line = this.rows?.[row];
    if (!line) return;
    line.className = "filled";
    cells.forEach(({ status, text }, column) => line.cells[column + 1].replaceChildren(element("span", text, `claim claim-${status}`)));
  }
}
