#!/usr/bin/env python3
"""Builds piglit's .shader_test files, and checks that Mesa links the shipped text wherever it links the original.

usage: tests/piglit_shipped.py TOOL PIGLIT_DIR [SAMPLE [SEED]]

PIGLIT_DIR holds `tests`, which are all taken, and `generated_tests`, of which SAMPLE are (2,000 unless given). It exits
with 1 if Mesa refuses a shipped text or the tool crashes.
"""

import os
import random
import re
import sys
import tempfile
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parent / "shipped"))
import building
import drivers

BATCH = 250
STAGES = {
    "vertex shader": "vertex",
    "tessellation control shader": "tess_control",
    "tessellation evaluation shader": "tess_evaluation",
    "geometry shader": "geometry",
    "fragment shader": "fragment",
    "compute shader": "compute",
}
PASSTHROUGH = """#if __VERSION__ >= 130
in vec4 piglit_vertex;
#else
attribute vec4 piglit_vertex;
#endif
void main() { gl_Position = piglit_vertex; }
"""
OFFENCES = ("Mesa refuses the shipped text", "the tool crashes")


def version_line(requirements):
    """What piglit's runner puts ahead of a shader that has none."""
    found = re.search(r"^GLSL( ES)?\s*>=\s*(\d)\.(\d\d)", requirements, re.M)
    if not found:
        return ""
    number = found[2] + found[3]
    return f"#version {number}{' es' if found[1] and number != '100' else ''}\n"


def read_stages(test):
    """A test's texts by stage; none if it has several for one stage, which the tool does not link."""
    parts = re.split(r"^\[(.*)\].*\n", test.read_text("utf-8", "replace"), flags=re.M)
    sections = list(zip(parts[1::2], parts[2::2]))
    version = version_line(dict(sections).get("require", ""))
    texts = {}
    for title, text in sections:
        if title == "vertex shader passthrough":
            title, text = "vertex shader", PASSTHROUGH
        if STAGES.get(title) in texts:
            return {}
        if title in STAGES:
            texts[STAGES[title]] = text if re.search(r"^\s*#\s*version", text, re.M) else version + text
    return texts


def judge(tool, tests):
    """For each test, its outcome and what was said."""
    programs = [building.Program(f"t{index}", read_stages(test)) for index, test in enumerate(tests)]
    outcomes = {program.name: ("no GLSL, or several shaders in a stage", "") for program in programs}
    usable = [program for program in programs if program.texts]
    linked = []
    for program, result in zip(usable, drivers.run("llvmpipe", [{"texts": program.texts} for program in usable])):
        if "complaint" in result:
            outcomes[program.name] = "Mesa refuses the original", result["complaint"]
        else:
            linked.append(program)
    with tempfile.TemporaryDirectory() as folder:
        variants, refusals = building.build(tool, Path(folder), linked)
    for refusal in refusals:
        outcomes[refusal.program] = OFFENCES[1] if refusal.is_crash else "the build is red", refusal.message
    jobs = [{"texts": variant.texts, "attributes": variant.records("attributes")} for variant in variants]
    for variant, result in zip(variants, drivers.run("llvmpipe", jobs)):
        complaint = result.get("complaint", "")
        outcomes[variant.program] = OFFENCES[0] if complaint else "Mesa links the shipped text", complaint
    return [outcomes[program.name] for program in programs]


def main(tool, folder, sample=2000, seed=1):
    written, generated = (sorted(Path(folder, part).rglob("*.shader_test")) for part in ("tests", "generated_tests"))
    tests = written + sorted(random.Random(int(seed)).sample(generated, min(int(sample), len(generated))))
    batches = [tests[first : first + BATCH] for first in range(0, len(tests), BATCH)]
    counts = Counter()
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        for batch, outcomes in zip(batches, pool.map(lambda batch: judge(tool, batch), batches)):
            for test, (outcome, said) in zip(batch, outcomes):
                counts[outcome] += 1
                if outcome in OFFENCES:
                    print(f"{test.relative_to(folder)}: {outcome}: {said}", flush=True)
    for outcome, count in [("tests", counts.total()), *counts.most_common()]:
        print(f"{count:6} {outcome}")
    return not counts or any(counts[offence] for offence in OFFENCES)


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]) if 3 <= len(sys.argv) <= 5 else __doc__)
