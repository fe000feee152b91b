#!/usr/bin/env python3
"""Holds the diagnostics, text and reflection of each case in tests/cases against its file in tests/snapshots.

A snapshot shows what a change does to the output; the other tests say whether that output is right.
`tests/cli/test_snapshots.py --update` writes them all again.
"""

import json
import shutil
import subprocess
import sys
import tempfile
import tomllib
import unittest

from harness import SOURCE, TOOL

CASES = sorted(SOURCE.glob("tests/cases/*/*"))
SNAPSHOTS = SOURCE / "tests/snapshots"


def run(case, *arguments):
    return subprocess.run([TOOL, *arguments], cwd=case, capture_output=True, text=True, check=False)


def variant(case, pack, program, mask):
    which = [pack, program["name"], "--mask", str(mask)]
    which += ["--target", program["target"]] if "target" in program else []
    title = " ".join(which[1:])
    reflected = run(case, "reflect", *which)
    if reflected.returncode != 0:
        yield f"=== {title}\n{reflected.stderr}"
        return
    for stage in program["stages"]:
        yield f"=== {title}: {stage}\n{run(case, 'expand', *which, '--stage', stage).stdout}"
    yield f"=== {title}: reflection\n"
    for kind, records in json.loads(reflected.stdout).items():
        if isinstance(records, list):
            yield from (f"{kind}: {json.dumps(record)}\n" for record in records)


def snapshot(case):
    """The diagnostics, and for a case that builds, its variants with no effect and with all."""
    project = tomllib.loads((case / "shadervariants.toml").read_text())
    with tempfile.TemporaryDirectory() as out:
        built = run(case, "build", "-q", "-o", out)
        parts = [f"=== diagnostics\n{built.stderr}"]
        if built.returncode == 0:
            with open(f"{out}/{project['name']}.json") as manifest:
                programs = json.load(manifest)["programs"]
            everything = sum(1 << (e["bit"] if isinstance(e, dict) else e) for e in project.get("effects", {}).values())
            for program in programs:
                for mask in sorted({0, everything}):
                    parts += variant(case, f"{out}/{project['name']}.shvpack", program, mask)
    return "".join(parts)


def path_of(case):
    return SNAPSHOTS / case.parent.name / f"{case.name}.txt"


class Snapshots(unittest.TestCase):
    maxDiff = None

    def test_each_case_gives_its_snapshot(self):
        self.assertEqual(set(SNAPSHOTS.glob("*/*")), {path_of(case) for case in CASES})
        for case in CASES:
            with self.subTest(case.name):
                self.assertEqual(path_of(case).read_text(), snapshot(case))


def update():
    shutil.rmtree(SNAPSHOTS, ignore_errors=True)
    for case in CASES:
        path_of(case).parent.mkdir(parents=True, exist_ok=True)
        path_of(case).write_text(snapshot(case))


if __name__ == "__main__":
    update() if sys.argv[1:] == ["--update"] else unittest.main()
