// Files go into the library as soon as they are chosen or dropped.
import { byId, dataOf } from "./dom.js";
import { onFiles, uploadFaults } from "./uploads.js";

const form = byId("upload");
const input = byId("id_files");

function send() {
  const faults = uploadFaults([...input.files], dataOf("limits"));
  byId("faults").textContent = faults.join(" ");
  if (faults.length || !input.files.length) return;
  form.ariaBusy = "true";
  form.submit();
}

input.addEventListener("change", send);
onFiles(byId("folder"), (files) => {
  const transfer = new DataTransfer();
  for (const file of files) transfer.items.add(file);
  input.files = transfer.files;
  send();
});
