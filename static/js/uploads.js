// What the ask page and the library share: dropping files, and refusing before sending what is too much.
import { say } from "./dom.js";

const MEGABYTE = 2 ** 20;

export function uploadFaults(files, limits) {
  const large = files.filter((file) => file.size > limits.fileBytes);
  if (large.length) return large.map(({ name }) => say("large-file", { name, limit: limits.fileBytes / MEGABYTE }));
  if (files.length > limits.files) return [say("many-files", { count: files.length, limit: limits.files })];
  const total = files.reduce((sum, file) => sum + file.size, 0);
  return total > limits.requestBytes ? [say("large-files", { limit: limits.requestBytes / MEGABYTE })] : [];
}

export function onDrop(take) {
  const carriesFiles = (event) => event.dataTransfer.types.includes("Files");
  document.addEventListener("dragover", (event) => {
    if (carriesFiles(event)) event.preventDefault();
  });
  document.addEventListener("drop", (event) => {
    if (!carriesFiles(event)) return;
    event.preventDefault();
    take(event.dataTransfer.files);
  });
}
