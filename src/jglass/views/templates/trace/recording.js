// The recording, unpacked into the values of vm/trace/model.py, and the page's words.

const data = JSON.parse(document.getElementById("data").textContent);
const sources = new Map(data.sources);

const [methods, steps] = (() => {
  const values = [];
  for (const [shape, ...packed] of data.nodes) {
    const items = packed.map((item) => (Array.isArray(item) ? values[item[0]] : item));
    values.push(shape ? Object.fromEntries(data.shapes[shape].map((field, at) => [field, items[at]])) : items);
  }
  return values.at(-1);
})();

const runningThread = (step) => step.threads.find((thread) => thread.number === step.thread);
const isStepped = (frame) => methods[frame.method].instructions.length > 0;
const instructionOf = (frame) => methods[frame.method].instructions.find((each) => each.bci === frame.bci);
const currentFrame = (step) => runningThread(step)?.frames.find(isStepped);

// A line starts where the thread, the frame or the line's number changes, and where a loop comes round.
function startsLine(index) {
  const [step, before] = [steps[index], steps[index - 1]];
  if (!before || step.event !== "instruction" || step.thread !== before.thread) return true;
  const [frame, earlier] = [currentFrame(step), currentFrame(before)];
  return (
    runningThread(step).depth !== runningThread(before)?.depth ||
    frame.method !== earlier.method ||
    frame.bci <= earlier.bci ||
    instructionOf(frame).line !== instructionOf(earlier).line ||
    instructionOf(frame).line < 0
  );
}

const inLanguage = (text) => text[document.documentElement.lang];
const say = (key, values) => inLanguage(data.texts[key]).replace(/\{(\w+)\}/g, (_, name) => values[name]);
const explain = (mnemonic) => {
  const found = data.explanations.find(([pattern]) => new RegExp(`^(?:${pattern})$`).test(mnemonic));
  return found ? inLanguage(found[1]) : "";
};
const hex = (address) => `0x${address.toString(16)}`;
const size = (bytes) => (bytes < 1 << 20 ? `${Math.ceil(bytes / 1024)} KiB` : `${(bytes / (1 << 20)).toFixed(1)} MiB`);

// Every element is made here, so the program's names and strings can only ever be text.
const add = (parent, tag, classes, text) => parent.append(tag).attr("class", classes || null).text(text ?? "");
const emptied = (selector) => d3.select(selector).text("");
