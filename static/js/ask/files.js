// The attached files: added by the picker or by dropping, and removed one by one.
import { byId, copyOf, say } from "../dom.js";

const MEGABYTE = 2 ** 20;
const input = byId("id_files");
let files = [...input.files];

export function fileFaults(limits) {
  const large = files.filter((file) => file.size > limits.fileBytes);
  if (large.length) return large.map(({ name }) => say("large-file", { name, limit: limits.fileBytes / MEGABYTE }));
  if (files.length > limits.files) return [say("many-files", { count: files.length, limit: limits.files })];
  const total = files.reduce((sum, file) => sum + file.size, 0);
  return total > limits.requestBytes ? [say("large-files", { limit: limits.requestBytes / MEGABYTE })] : [];
}

export function watchFiles(changed) {
  function keep(chosen) {
    files = [...new Map(chosen.map((file) => [`${file.name} ${file.size} ${file.lastModified}`, file])).values()];
    const transfer = new DataTransfer();
    for (const file of files) transfer.items.add(file);
    input.files = transfer.files;
    byId("chosen-files").replaceChildren(...files.map(chip));
    byId("file-options").hidden = byId("file-options").disabled = !files.length;
    changed();
  }

  function chip(file) {
    const item = copyOf("chosen-file", { name: file.name });
    const button = item.querySelector("button");
    button.ariaLabel = say("remove", { name: file.name });
    button.addEventListener("click", () => {
      keep(files.filter((other) => other !== file));
      input.focus();
    });
    return item;
  }

  input.addEventListener("change", () => keep([...files, ...input.files]));
  const carriesFiles = (event) => event.dataTransfer.types.includes("Files");
  document.addEventListener("dragover", (event) => {
    if (carriesFiles(event)) event.preventDefault();
  });
  document.addEventListener("drop", (event) => {
    if (!carriesFiles(event)) return;
    event.preventDefault();
    keep([...files, ...event.dataTransfer.files]);
  });
  if (files.length) keep(files);
}
