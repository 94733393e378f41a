// Shows a run's events. Each part has a method for each type of event that concerns it, and ignores the rest.
import { byId, copyOf, element } from "../dom.js";
import { Activity } from "./activity.js";
import { Draft } from "./draft.js";
import { LiveGrid } from "./grid.js";
import { Phases } from "./phases.js";
import { Steps } from "./steps.js";

const asides = {
  notice({ message }) {
    byId("notices").append(element("p", message, "notice warning"));
  },
  calculation({ title, code, output }) {
    byId("workings").append(copyOf("working", { title, code, output }));
  },
};

export class Board {
  parts = [new Phases(), new Steps(), new Draft(), new LiveGrid(), new Activity(), asides];

  /** For a run that can no longer be followed. */
  halt() {
    for (const part of this.parts) part.halt?.();
  }

  show(event) {
    for (const part of this.parts) part[event.type]?.(event);
    byId("board").dataset.sequence = event.sequence;
  }
}
