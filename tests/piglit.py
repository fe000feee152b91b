#!/usr/bin/env python3
"""Runs piglit's parser tests through the tool and through glslangValidator. docs/validation.md has the counts.

usage: tests/piglit.py BUILD_DIR PIGLIT_TESTS_DIR

The tool builds whole programs, so a test without `main` gets an empty one, and glslang links too. It exits with 1 if
the tool crashes, or is wrong where glslang is right and for none of the documented reasons.
"""

import json
import re
import subprocess
import sys
import tempfile
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

STAGES = {
    ".vert": "vertex",
    ".frag": "fragment",
    ".geom": "geometry",
    ".tesc": "tess_control",
    ".tese": "tess_evaluation",
    ".comp": "compute",
}
# What glslang says about a test that the tool lets pass on purpose.
LENIENCIES = {
    "a directive before #version": "#version",
    "an undefined macro in #if in GLSL ES": "undefined macro in expression",
    "a continued line in an early version": "line continuation",
    "a file name in #line": "filename-based #line",
    "a fault on only some drivers": "'#error'",
    "a macro feature of C": "token pasting|'defined' : cannot use|consecutive underscores|stringify|unexpected '#'",
}
# What the tool says about a test that passes as a lone stage, and could not be linked.
STRICTNESS = {"a compute shader without a size": "a compute shader needs a size"}


def partners(stage, version):
    """Stages that a program needs beside this one, with nothing in them."""
    main = "void main() {}\n"
    needed = {"vertex": main} if stage in ("geometry", "tess_control", "tess_evaluation") else {}
    if stage == "tess_control":
        needed["tess_evaluation"] = "#extension GL_ARB_tessellation_shader : enable\nlayout(triangles) in;\n" + main
    return {name: version + text for name, text in needed.items()}


def judge(tool, test):
    source = test.read_bytes().decode("latin-1")
    expected = re.search(r"expect_result:\s*(pass|fail)", source)
    if not expected:
        return None
    if not re.search(r"\bmain\s*\(", re.sub(r"//.*|/\*[\s\S]*?\*/", "", source)):
        source += "\nvoid main() {}\n"
    version = re.search(r"^\s*#\s*version.*\n", source, re.M)
    stage = STAGES[test.suffix]
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        own = folder / f"test{test.suffix}"
        own.write_bytes(source.encode("latin-1"))
        lines = ['name = "t"', "[programs.t]", f'{stage} = "{own.name}"']
        for other, text in partners(stage, version[0] if version else "").items():
            (folder / other).write_text(text)
            lines.append(f'{other} = "{other}"')
        (folder / "shadervariants.toml").write_text("\n".join(lines))
        ours = subprocess.run(
            [tool, "build", folder, "-o", folder, "-j1", "--errfmt", "json"],
            capture_output=True,
            check=False,
            timeout=60,
        )
        theirs = subprocess.run(
            ["glslangValidator", "-d", "-l", own], capture_output=True, text=True, errors="replace", check=False
        )
    if ours.returncode not in (0, 1) or b"internal error" in ours.stdout + ours.stderr:
        return "crashed", f"{ours.stdout[:300]}"
    # An input that the empty partners do not write is no fault of the test.
    errors = [
        e["message"]
        for e in json.loads(ours.stdout)
        if e["severity"] == "error" and e["file"].endswith(own.name) and "stage has no such output" not in e["message"]
    ]
    should_pass = expected[1] == "pass"
    ours_right, theirs_right = (not errors) == should_pass, (theirs.returncode == 0) == should_pass
    if ours_right or not theirs_right:
        return {(True, True): "both right", (True, False): "only the tool is right"}.get(
            (ours_right, theirs_right), "both wrong"
        ), ""
    said, reasons = (errors[0], STRICTNESS) if errors else (theirs.stdout, LENIENCIES)
    return next((f"on purpose: {why}" for why, pattern in reasons.items() if re.search(pattern, said)), "wrong"), said


def main(build, folder):
    tests = sorted(path for path in Path(folder).rglob("*") if path.suffix in STAGES)
    tool = Path(build).resolve() / "bin/shadervariants"
    counts = Counter()
    with ThreadPoolExecutor(2) as pool:
        for test, result in zip(tests, pool.map(lambda test: judge(tool, test), tests)):
            if result is not None:
                counts[result[0]] += 1
            if result is not None and result[0].startswith(("wrong", "crashed")):
                print(result[0], test.relative_to(folder), " ".join(result[1].split())[-200:], sep=": ")
    for outcome, count in [("tests", counts.total()), *counts.most_common()]:
        print(f"{count:6} {outcome}")
    return bool(counts["wrong"] or counts["crashed"] or not counts)


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]) if len(sys.argv) == 3 else __doc__)
