// A run's files: attached by the picker or by dropping, or chosen from the library, and removed one by one.
import { byId, copyOf, say } from "../dom.js";
import { onFiles } from "../uploads.js";

const input = byId("id_files");
// Absent while the library is empty.
const library = byId("library");
let files = [...input.files];

export function watchFiles(changed) {
  function keep(chosen) {
    files = [...new Map(chosen.map((file) => [`${file.name} ${file.size} ${file.lastModified}`, file])).values()];
    const transfer = new DataTransfer();
    for (const file of files) transfer.items.add(file);
    input.files = transfer.files;
    show();
    changed();
  }

  function show() {
    if (library) {
      byId("kept-files").disabled = byId("id_library").checked;
      byId("narrowing").hidden = byId("narrowing").disabled = !library.querySelector(":scope > label > :checked");
    }
    const narrowing = [...document.querySelectorAll("#narrowing :is(input, select):enabled")].filter((field) => field.value);
    const ticked = document.querySelectorAll("#library input:checked:enabled, #attached :checked");
    const chips = [
      ...[...ticked].map((box) => chip(box.labels[0].textContent, () => box.click())),
      ...narrowing.map(narrowingChip),
      ...files.map((file) => chip(file.name, () => keep(files.filter((other) => other !== file)))),
    ];
    byId("chosen-files").replaceChildren(...chips);
    const options = byId("file-options");
    options.hidden = options.disabled = !chips.length && !("always" in options.dataset);
    byId("who-reads").hidden = !chips.length;
  }

  function narrowingChip(field) {
    const label = field.closest("label").firstElementChild.textContent;
    return chip(`${label}: ${field.selectedOptions?.[0].text ?? field.value}`, () => {
      field.value = "";
      field.dispatchEvent(new Event("change", { bubbles: true }));
    });
  }

  function chip(name, remove) {
    const item = copyOf("chosen-file", { name });
    const button = item.querySelector("button");
    button.ariaLabel = say("remove", { name });
    button.addEventListener("click", () => {
      remove();
      input.focus();
    });
    return item;
  }

  input.addEventListener("change", () => keep([...files, ...input.files]));
  library?.addEventListener("change", show);
  byId("attached").addEventListener("change", show);
  onFiles(byId("folder"), (more) => keep([...files, ...more]));
  show();
}
