// What the ask page and the library share: dropping files, and refusing before sending what is too much.
import { say } from "./dom.js";

const MEGABYTE = 2 ** 20;
const HIDDEN = /\/(\.|~\$|__MACOSX|Thumbs\.db$|desktop\.ini$)/;

export function uploadFaults(files, limits) {
  const large = files.filter((file) => file.size > limits.fileBytes);
  if (large.length) return large.map(({ name }) => say("large-file", { name, limit: limits.fileBytes / MEGABYTE }));
  if (files.length > limits.files) return [say("many-files", { count: files.length, limit: limits.files })];
  const total = files.reduce((sum, file) => sum + file.size, 0);
  return total > limits.requestBytes ? [say("large-files", { limit: limits.requestBytes / MEGABYTE })] : [];
}

// Takes what is dropped on the page, or chosen with `folderInput`. A file in a folder is named by its path.
export function onFiles(folderInput, take) {
  const carriesFiles = (event) => event.dataTransfer.types.includes("Files");
  document.addEventListener("dragover", (event) => {
    if (carriesFiles(event)) event.preventDefault();
  });
  document.addEventListener("drop", async (event) => {
    if (!carriesFiles(event)) return;
    event.preventDefault();
    const dropped = [...event.dataTransfer.items].filter((item) => item.kind === "file").map((item) => {
      const entry = item.webkitGetAsEntry();
      return entry?.isDirectory ? filesIn(entry) : item.getAsFile();
    });
    take((await Promise.all(dropped)).flat());
  });
  folderInput.addEventListener("change", () => {
    take([...folderInput.files].flatMap((file) => withPath(file, file.webkitRelativePath)));
    folderInput.value = "";
  });
}

async function filesIn(entry) {
  const result = (read) => new Promise(read);
  if (entry.isFile) return withPath(await result(entry.file.bind(entry)), entry.fullPath.slice(1));
  const reader = entry.createReader();
  const found = [];
  for (let batch; (batch = await result(reader.readEntries.bind(reader))).length; ) found.push(...batch.map(filesIn));
  return (await Promise.all(found)).flat();
}

function withPath(file, path) {
  return HIDDEN.test(path) ? [] : [new File([file], path, { type: file.type, lastModified: file.lastModified })];
}
