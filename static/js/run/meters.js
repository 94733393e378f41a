// Time, sources read and cost.
import { byId, fill, number, say } from "../dom.js";

const dollars = (amount) => (amount > 0 && amount < 0.0001 ? "<$0.0001" : `$${amount.toFixed(amount > 0 && amount < 0.1 ? 4 : 2)}`);

export class Meters {
  #read = new Set();
  // Milliseconds in earlier stretches, and when this one began. Time spent waiting for the user does not count.
  #spent = 0;
  #since = null;

  show(event) {
    const moment = Date.parse(event.timestamp);
    this[event.type]?.(event, moment);
    this.showTime(moment);
  }

  showTime(moment) {
    const seconds = Math.floor((this.#spent + Math.max(0, moment - (this.#since ?? moment))) / 1000);
    fill(byId("meters"), { time: `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, "0")}` });
  }

  #pause({ durationMs }, moment) {
    this.#spent = durationMs ?? this.#spent + moment - (this.#since ?? moment);
    this.#since = null;
  }

  "workflow:start"(_, moment) { this.#since ??= moment; }
  "workflow:resume"(_, moment) { this.#since ??= moment; }
  "workflow:waiting"(event, moment) { this.#pause(event, moment); }
  // A cancel comes from outside the run, and knows its time only up to the last thing that it stored.
  "workflow:error"(event, moment) { this.#pause(event.error?.name === "Cancelled" ? {} : event, moment); }
  "workflow:end"(event, moment) { this.#pause(event, moment); }

  source({ key, status, kind }) {
    if (status === "read" && kind !== "calculation") this.#read.add(key);
    fill(byId("meters"), { sources: this.#read.size });
  }

  usage({ costUsd, tokens }) {
    fill(byId("meters"), { cost: costUsd === null ? say("unpriced", { tokens: number(tokens) }) : dollars(costUsd) });
    byId("meters").querySelector("[data-spending]").hidden = false;
    byId("meters").querySelector("[data-ceiling]")?.toggleAttribute("hidden", costUsd === null);
  }
}
