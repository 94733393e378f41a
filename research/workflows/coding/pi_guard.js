// An extension for Pi that keeps its file tools inside the open folders, and out of the hidden paths.
import { lstatSync, readFileSync, realpathSync } from "node:fs";
import { homedir } from "node:os";
import { basename, dirname, join, relative, resolve, sep } from "node:path";

const { open, hidden } = JSON.parse(readFileSync(new URL("paths.json", import.meta.url), "utf8"));
const within = (path, folder) => relative(folder, path).split(sep)[0] !== "..";

// Follows links, also above a file that is not there yet. A link to nowhere throws, which blocks the call.
function real(path) {
  return lstatSync(path, { throwIfNoEntry: false }) ? realpathSync(path) : join(real(dirname(path)), basename(path));
}

export default function (pi) {
  pi.on("tool_call", ({ input }, { cwd }) => {
    // Pi drops a leading @, expands ~ and makes every kind of space a plain one.
    const given = (input.path || ".").replace(/^@/, "").replace(/[\u00A0\u2000-\u200A\u202F\u205F\u3000]/g, " ");
    const path = real(resolve(cwd, given.replace(/^~(?=\/|$)/, homedir())));
    if (!open.some((folder) => within(path, folder)) || hidden.some((place) => within(path, place))) {
      return { block: true, reason: `${input.path} is not open to you. Keep to: ${open.join(", ")}` };
    }
    input.path = path;
  });

  // A search of an open folder passes through what is hidden in it. Each line of its result begins with a path.
  pi.on("tool_result", ({ toolName, input, content }, { cwd }) => {
    if (toolName !== "grep") return;
    const names = hidden.map((place) => relative(resolve(cwd, input.path || "."), place));
    const shown = (line) => !names.some((name) => line.startsWith(name) && /^(\/|[:-]\d)/.test(line.slice(name.length)));
    return { content: content.map((part) => ({ ...part, text: part.text.split("\n").filter(shown).join("\n") })) };
  });
}
