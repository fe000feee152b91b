// Questions about the pack. Masks are BigInts, since they have 64 bits.
"use strict";
const { manifest, details, benches } = JSON.parse(document.getElementById("data").textContent);

function holds(node, mask) {
  while (node > 1) {
    const [bit, off, on] = manifest.nodes[node];
    node = (mask >> BigInt(bit)) & 1n ? on : off;
  }
  return node === 1;
}

// The bits that each condition depends on. A node leads only to earlier ones.
const support = [0n, 0n];
for (const [bit, off, on] of manifest.nodes.slice(2)) support.push((1n << BigInt(bit)) | support[off] | support[on]);

const bitsOf = (effect) => ((1n << BigInt(effect.width)) - 1n) << BigInt(effect.bit);
const indexIn = (mask, effect) => Number((mask & bitsOf(effect)) >> BigInt(effect.bit));
const withIndex = (mask, effect, index) => (mask & ~bitsOf(effect)) | (BigInt(index) << BigInt(effect.bit));

function someMask(node) {
  let mask = 0n;
  while (node > 1) {
    const [bit, off, on] = manifest.nodes[node];
    if (off === 0) mask |= 1n << BigInt(bit);
    node = off === 0 ? on : off;
  }
  return mask;
}

class Program {
  constructor(index) {
    this.entry = manifest.programs[index];
    this.details = details.programs[index];
    this.rules = this.entry.rules ?? manifest.rules;
    const read = [...this.entry.effects, ...(this.entry.dynamic_effects ?? [])];
    this.effects = (this.entry.effect_table ?? manifest.effects).filter((effect) => read.includes(effect.name));
  }

  *pieces(stage) {
    const pairs = this.details.stages[stage];
    for (let i = 0; i < pairs.length; i += 2) yield { node: pairs[i], text: details.texts[pairs[i + 1]] };
  }

  // The sets of bits that the pieces of a stage depend on. A dynamic effect is there through its uniform.
  // `onlyCode` leaves out what the tool adds, which may depend on any number of effects.
  supports(stage, onlyCode = false) {
    const sets = new Set();
    for (const { node, text } of this.pieces(stage)) {
      if (onlyCode && /^\s*(#[^;{}]*|(SHV_\w+\(\d+\) |layout\(\w+ = \d+\) )*)$/.test(text)) continue;
      sets.add(support[node]);
      for (const [, bit] of text.matchAll(/\bshv_bit(\d+)\b/g)) sets.add(support[node] | (1n << BigInt(bit)));
    }
    return [...sets];
  }

  maskNames(mask) {
    const active = this.effects.filter((effect) => indexIn(mask, effect) !== 0);
    const name = (effect) => effect.name + (effect.values ? "=" + (effect.values[indexIn(mask, effect)] ?? "false") : "");
    return active.map(name).join(",") || "0";
  }
}
