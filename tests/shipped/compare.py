#!/usr/bin/env python3
"""Generates programs, builds them for several targets, and has Mesa and WebGL judge the text that ships.

usage: tests/shipped/compare.py TOOL FIRST_SEED COUNT [FOLDER]

It prints the differences by kind, and exits with 1 if there are any. For each kind FOLDER, or else a new temporary one,
gets projects that show it, cut down to one feature where that is enough.
"""

import os
import re
import sys
import tempfile
from collections import Counter, defaultdict
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path

import building
from generator import features_of, generate
from judges import as_program, judge

BATCH = 200  # large enough that starting Chromium and the drivers costs little
REDUCED_FOR_A_KIND = 6


def judge_batch(tool, recipes):
    """A recipe holds generate()'s arguments. Returns (recipe, difference) pairs, and counts of variants by target."""
    named = {f"p{index}": recipe for index, recipe in enumerate(recipes)}
    with tempfile.TemporaryDirectory() as folder:
        differences, variants = judge(tool, Path(folder), {name: generate(*recipe) for name, recipe in named.items()})
    return [(named[found.program], found) for found in differences], Counter(v.target or "none" for v in variants)


def judge_all(tool, recipes):
    """The first difference of each recipe, by kind, and the count of variants by target."""
    kinds, judged = defaultdict(dict), Counter()
    batches = [recipes[first : first + BATCH] for first in range(0, len(recipes), BATCH)]
    with ProcessPoolExecutor() as pool:
        for differences, variants in pool.map(partial(judge_batch, tool), batches):
            judged += variants
            for recipe, difference in differences:
                kinds[difference.kind].setdefault(recipe, difference)
    return kinds, judged


def reductions(seed):
    """Smaller recipes by name, the smallest first."""
    return [("frame", (seed, ()))] + [(f.__name__, (seed, (f.__name__,))) for f in features_of(seed)]


def examples(tool, kinds):
    """For each kind, a recipe and its difference by the name of the feature that is enough to show it."""
    seeds = {kind: [seed for seed, _ in found][:REDUCED_FOR_A_KIND] for kind, found in kinds.items()}
    smaller, _ = judge_all(tool, [recipe for seed in set().union(*seeds.values()) for _, recipe in reductions(seed)])
    chosen = defaultdict(dict)
    for kind, found in kinds.items():
        shown = found | smaller[kind]
        for seed in seeds[kind]:
            name, recipe = next(pair for pair in [*reductions(seed), ("whole", (seed, None))] if pair[1] in shown)
            chosen[kind].setdefault(name, (recipe, shown[recipe]))
    return chosen


def keep(folder, recipe, difference):
    building.write_project(folder, [as_program("main", generate(*recipe))])
    where = f"seed {recipe[0]}, target {difference.target}, mask {difference.mask}"
    (folder / "difference.txt").write_text(f"{where}\n{difference.judge}: {difference.said}\n")
    print(f"       {folder} ({where}): {' '.join(difference.said.split())[:200]}")


def main(tool, first, count, folder=None):
    tool = os.path.abspath(tool)
    kinds, judged = judge_all(tool, [(seed, None) for seed in range(int(first), int(first) + int(count))])
    if kinds:
        folder = Path(folder or tempfile.mkdtemp(prefix="shipped-"))
        chosen = examples(tool, kinds)
        for number, kind in enumerate(sorted(kinds), 1):
            print(f"{len(kinds[kind]):6} {kind}")
            for name, (recipe, difference) in chosen[kind].items():
                keep(folder / re.sub(r"\W+", "-", f"{number:02} {difference.judge[:16]} {name}"), recipe, difference)
    print("variants by target:", ", ".join(f"{number} for {target}" for target, number in sorted(judged.items())))
    print(f"{count} programs, {len(set().union(*kinds.values()))} with differences")
    return bool(kinds) or not judged


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]) if len(sys.argv) in (4, 5) else __doc__)
