// Files go into the library as soon as they are chosen or dropped, a batch at a time.
import { byId, dataOf, element, number, say } from "../dom.js";
import { onFiles, uploadFaults } from "../uploads.js";

const BATCH_FILES = 100;
const BATCH_BYTES = 16 * 2 ** 20;
const TRIES = 3;

export function watchUploads(changed) {
  const form = byId("upload");
  const input = byId("id_files");
  const limits = dataOf("limits");
  const queue = [];
  let tally;

  function take(files) {
    if (!form.ariaBusy) {
      tally = { count: 0, added: 0, replaced: 0 };
      byId("faults").replaceChildren();
    }
    tally.count += files.length;
    for (const file of files) {
      const faults = uploadFaults([file], limits);
      if (faults.length) refuse(faults);
      else queue.push(file);
    }
    if (!form.ariaBusy) sendAll();
  }

  function nextBatch() {
    let bytes = 0;
    const end = queue.findIndex((file, place) => place === BATCH_FILES || ((bytes += file.size) > BATCH_BYTES && place));
    return queue.splice(0, end < 0 ? queue.length : end);
  }

  async function send(files) {
    const body = new FormData(form);
    for (const file of files) {
      body.append("files", file);
      body.append("changed", Math.floor(file.lastModified / 1000));
    }
    for (let tries = 1; ; tries++) {
      try {
        return await (await fetch(form.action, { method: "POST", body, redirect: "error" })).json();
      } catch (error) {
        if (tries === TRIES) throw error;
        await new Promise((done) => setTimeout(done, 2000 * tries));
      }
    }
  }

  async function sendAll() {
    form.ariaBusy = "true";
    try {
      while (queue.length) {
        const sent = tally.count - queue.length;
        byId("sent").value = sent / tally.count;
        byId("outcome").textContent = say("sending", { sent: number(sent), count: number(tally.count) });
        const { added, replaced, refused } = await send(nextBatch());
        tally.added += added;
        tally.replaced += replaced;
        refuse(refused);
        changed();
      }
    } catch {
      queue.length = 0;
      refuse([say("broken-off")]);
    }
    form.ariaBusy = null;
    const replaced = tally.replaced ? say("replaced", { count: number(tally.replaced) }) : "";
    byId("outcome").textContent = `${say("added", { added: number(tally.added), count: number(tally.count) })} ${replaced}`;
  }

  const refuse = (causes) => byId("faults").append(...causes.map((cause) => element("li", cause)));

  input.addEventListener("change", () => {
    take([...input.files]);
    input.value = "";
  });
  onFiles(byId("folder"), take);
  addEventListener("beforeunload", (event) => form.ariaBusy && event.preventDefault());
}
