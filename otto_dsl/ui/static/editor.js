// Completion, colours and a name for the YAML editor. The words come from otto's table of verbs.

import * as CM from "nicegui-codemirror";

export async function extend(id, words) {
  const component = getElement(id);
  const editor = await component.editorPromise;
  const source = (context) => complete(context, words);
  const extensions = [
    CM.EditorState.languageData.of(() => [{ autocomplete: source }]),
    CM.EditorView.contentAttributes.of({
      "aria-label": "The command as YAML. Press Escape and then Tab to leave it.",
      tabindex: "0",
    }),
  ];
  editor.dispatch({ effects: CM.StateEffect.appendConfig.of(extensions) });
  const dark = matchMedia("(prefers-color-scheme: dark)");
  const setTheme = () => component.setTheme(dark.matches ? "githubDark" : "githubLight");
  dark.addEventListener("change", setTheme);
  setTheme();
}

function complete(context, words) {
  const word = context.matchBefore(/[A-Za-z][\w-]*|/);
  if (!word || (!word.text && !context.explicit)) return null;
  const lines = context.state.sliceDoc(0, word.from).split("\n");
  const before = lines.pop();
  if (before.endsWith("input.")) {
    const declared = /^inputFields:.*(\n[ -].*|\n(?=\n))*/m.exec(context.state.doc.toString())?.[0] ?? "";
    const names = [...declared.matchAll(/\bname: *["']?(\w+)/g)];
    return { from: word.from, options: names.map(([, label]) => ({ label })) };
  }
  const keys = Object.entries(keysAfter(before, lines, words) ?? {});
  return { from: word.from, options: keys.map(([label, info]) => ({ label, info, apply: `${label}: ` })) };
}

/** The keys that fit after this start of a line. */
function keysAfter(before, above, words) {
  if (!before) return words.command;
  const outer = outerKeys(before, above);
  const isInput = outer.at(-1) === "inputFields";
  if (/[{,] *$/.test(before) && /(?<![${])\{[^{}]*$/.test(before))
    return isInput ? words.input : outer[0] === "fields" ? words.field : words.target;
  if (!/^[ -]*$/.test(before)) return null;
  if (isInput) return words.input;
  if (before.includes("-")) return words.verbs;
  const step = above.findLast((line) => line.search(/[^ -]/) === before.length && /^ *- /.test(line));
  if (outer[0] === "fields") return null;
  if (outer[1] === "fields") return words.field;
  return outer[0] in words.verbs ? words.target : words.options[/[\w-]+(?=:)/.exec(step ?? "")?.[0]];
}

/** The keys that this line is inside, nearest first. */
function outerKeys(line, above) {
  const keys = [];
  let column = /^[ -]*/.exec(line)[0].length;
  for (const each of above.toReversed()) {
    const [, margin, key] = /^([ -]*)([\w-]+):/.exec(each) ?? [];
    if (key && margin.length < column) {
      keys.push(key);
      column = margin.length;
    }
  }
  return keys;
}
