// Draws the page. All text from the pack goes in as text nodes.
const find = (selector) => document.querySelector(selector);

function element(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  for (const child of children) made.append(child);
  return made;
}

function table(heads, rows) {
  if (rows.length === 0) return element("p", {}, "None.");
  const made = element("table", {}, element("tr", {}, ...heads.map((head) => element("th", {}, head))));
  for (const row of rows) made.append(element("tr", {}, ...row.map((cell) => element("td", {}, cell ?? ""))));
  return made;
}

// Each bar runs between two shares of the track.
function track(...bars) {
  const percent = (share) => 100 * Math.min(Math.max(share, 0), 1);
  return element("div", { className: "track" }, ...bars.map(([from, to, kind]) => element("div", {
    className: "bar " + kind, style: `left: ${percent(from)}%; width: ${percent(to) - percent(from)}%` })));
}

const typeOf = (record) => record.type + (record.array_size === 1 ? "" : `[${record.array_size || ""}]`);
const conditionOf = (record) => (record.when === "1" ? "always" : record.when ?? "(no short form)");

let program, mask, stage;

function showVariant(before = mask) {
  const isLegal = holds(program.entry.legal, mask);
  const broken = program.rules.filter((rule) => !holds(rule.node, mask)).map((rule) => rule.when);
  find("#mask").className = isLegal ? "" : "illegal";
  find("#mask").textContent = isLegal ? `--mask ${program.maskNames(mask)}  (0x${mask.toString(16)})`
                                      : "Not a variant: it breaks the rule " + broken.join(" and ");
  find("#stages").replaceChildren(...program.entry.stages.map((name, index) => element("button", {
    ariaPressed: String(index === stage), onclick: () => { stage = index; showVariant(); } }, name)));

  const text = element("code");
  for (const piece of isLegal ? program.pieces(stage) : []) {
    if (!holds(piece.node, mask)) continue;
    const shown = text.hasChildNodes() ? piece.text : piece.text.replace(/^\n/, "");
    text.append(holds(piece.node, before) ? shown : element("mark", {}, shown));
  }
  find("#text").replaceChildren(text);
  const added = text.querySelector("mark");
  if (added) find("#text").scrollTop += added.getBoundingClientRect().top - find("#text").getBoundingClientRect().top - 60;

  const present = (records) => records.filter((record) => isLegal && holds(record.node, mask));
  const part = (title, heads, rows) => (rows.length ? [element("h3", {}, title), table(heads, rows)] : []);
  const ports = (title, records) =>
    part(title, ["name", "type", "location"], present(records).map((port) => [port.name, typeOf(port), port.location]));
  find("#interface").replaceChildren(
    ...ports("Attributes", program.entry.attributes),
    ...part("Uniforms", ["name", "type", "location", "unit"],
            present(program.entry.uniforms).map((u) => [u.name, typeOf(u), u.location, u.unit])),
    ...present(program.entry.blocks).flatMap((block) => part(
      `Block ${block.name}: binding ${block.binding}, ${Math.max(...present(block.sizes).map((s) => s.size))} bytes`,
      ["name", "type", "offset"], present(block.members).map((m) => [m.name, typeOf(m), m.offset]))),
    ...ports("Outputs", program.entry.outputs));
}

function showSwitches() {
  find("#switches").replaceChildren(...program.effects.map((effect) => {
    const input = effect.values
      ? element("select", {}, ...effect.values.map((value) => element("option", {}, value ?? "false")))
      : element("input", { type: "checkbox", checked: indexIn(mask, effect) !== 0 });
    if (effect.values) input.selectedIndex = indexIn(mask, effect);
    input.name = effect.name;
    input.onchange = () => {
      const before = mask;
      mask = withIndex(mask, effect, effect.values ? input.selectedIndex : Number(input.checked));
      showVariant(before);
    };
    return element("label", {}, input, " " + effect.name);
  }));
}

function showEffects() {
  const byStage = program.entry.stages.map((_, index) => program.supports(index));
  const code = program.entry.stages.flatMap((_, index) => program.supports(index, true));
  const touches = (effect) => (bits) => (bits & bitsOf(effect)) !== 0n;
  find("#effects div").replaceChildren(table(["effect", "bit", "mode", "stages", "interacts with"], program.effects.map((effect) => {
    const together = code.filter(touches(effect)).reduce((all, bits) => all | bits, 0n);
    return [effect.name, effect.bit, effect.mode ?? "define",
            program.entry.stages.filter((_, index) => byStage[index].some(touches(effect))).join(", "),
            program.effects.filter((other) => other !== effect && touches(other)(together)).map((other) => other.name).join(", ")];
  })));
}

function showLimits() {
  find("#limits div").replaceChildren(table(["resource", "worst", "limit", "", ""], program.details.limits.map((usage) => {
    const limit = `${usage.limit} ${usage.stated ? "from [limits]" : "guaranteed"}`;
    if (usage.worst === null) return [usage.what, "too hard to find", limit, "", ""];
    const share = usage.worst / Math.max(usage.limit, 1e-9);
    const show = () => { mask = BigInt(usage.mask); showSwitches(); showVariant(); find("#explorer").scrollIntoView(); };
    return [usage.what, usage.worst, limit, track([0, share, share > 1 ? "over" : share >= 0.8 ? "near" : ""]),
            element("button", { className: "link", onclick: show }, "show it")];
  })));
}

function showCosts() {
  const own = benches.filter((bench) => (bench.program ?? program.entry.name) === program.entry.name &&
                                        (bench.target ?? program.entry.target) === program.entry.target);
  find("#costs").hidden = own.length === 0;
  find("#costs div").replaceChildren(...own.flatMap((bench) => {
    const ends = (row) => [-1, 1].map((side) => row.cost_ms + side * (row.interval_ms ?? 0));
    const all = [0, ...bench.effects.flatMap(ends)];
    const at = (ms) => (ms - Math.min(...all)) / (Math.max(...all) - Math.min(...all) || 1);
    const facts = [`baseline ${bench.baseline_ms.toFixed(3)} ms`, bench.mask && "--mask " + bench.mask, bench.renderer];
    return [element("p", {}, facts.filter(Boolean).join("; ")),
            table(["effect", "cost, ms", "with its 99% interval", ""], bench.effects.filter((row) => row.status !== "off").map((row) => [
              row.name, row.cost_ms.toFixed(3),
              track([at(Math.min(row.cost_ms, 0)), at(Math.max(row.cost_ms, 0)), row.significant ? "" : "noise"],
                    [...ends(row).map(at), "interval"]),
              (row.status ?? (row.significant ? "significant" : "noise")) + (row.together_with ? "; includes " + row.together_with : "")]))];
  }));
}

function showProgram(index) {
  program = new Program(index);
  mask = someMask(program.entry.legal);
  stage = program.entry.stages.length - 1;
  find("#summary").textContent = `${program.details.variants} variants of ${program.effects.length} effects`;
  showSwitches();
  showVariant();
  showCosts();
  showLimits();
  showEffects();
  const members = program.entry.blocks.flatMap((block) =>
    block.members.map((m) => [`${block.name}.${m.name}`, typeOf(m), "offset " + m.offset, conditionOf(m)]));
  find("#uniforms div").replaceChildren(table(["name", "type", "location", "when"],
    [...program.entry.uniforms.map((u) => [u.name, typeOf(u), u.location, conditionOf(u)]), ...members]
      .filter(([name]) => !/\[[1-9]/.test(name))));
}

document.title = find("h1").textContent = manifest.name + ": shader variants";
for (const entry of manifest.programs) find("#program").append(element("option", {}, entry.name + (entry.target ? ` (${entry.target})` : "")));
find("#program").onchange = () => showProgram(find("#program").selectedIndex);
showProgram(0);
