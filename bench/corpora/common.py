"""Shared by the NAME.py layout scripts, each run as NAME.py PACKAGE OUT."""

import json
import sys
from collections.abc import Mapping
from pathlib import Path

pkg, out = map(Path, sys.argv[1:])


def embedded(binary: Path, *markers: str) -> str:
    """The one NUL-terminated string of a program file that holds all the markers."""
    (found,) = (s for s in binary.read_bytes().split(b"\0") if all(m.encode() in s for m in markers))
    return found.decode()


def describe(
    name: str, origin: str, license: str, defines: Mapping[str, object], effects: str, rules: list[str]
) -> None:
    (out / "corpus.json").write_text(
        json.dumps(
            dict(
                name=name,
                origin=origin,
                license=license,
                vertex="main.vert",
                fragment="main.frag",
                include_dirs=["."],
                defines={k: str(v) for k, v in defines.items()},
                effects=effects.split(),
                rules=rules,
            ),
            indent=1,
        )
        + "\n"
    )


def at_most_one(*names: str) -> str:
    return " && ".join(f"!({a} && {b})" for i, a in enumerate(names) for b in names[i + 1 :])
