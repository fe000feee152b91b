"""Builds each case in tests/cases and holds the result against its expect.json: the exact failing masks and the
error's line, or else the pixel that Mesa draws when uniforms are set at the reflected locations. A case with faults is
built a second time with 30 unrelated effects added, so that enumerating cannot pass it.
"""

import json
import re
import shutil
import tempfile
import tomllib
import unittest
from pathlib import Path

import mesa
from harness import SOURCE, TOOL
from product import Mismatch, Product, holds

PADDING = range(20, 50)


def padded(case, folder):
    """A copy of the case in which each padding bit adds an unused constant to the last stage."""
    copy = Path(shutil.copytree(case, Path(folder) / "padded", copy_function=shutil.copyfile))
    project = copy / "shadervariants.toml"
    stage = copy / list(tomllib.loads(project.read_text())["programs"]["main"].values())[-1]
    with project.open("a") as effects, stage.open("a") as source:
        for bit in PADDING:
            effects.write(f"PAD{bit} = {bit}\n")
            source.write(f"\n#ifdef PAD{bit}\nconst int pad{bit} = {bit};\n#endif\n")
    return project


def check_errors(product, expect, project):
    errors = product.build(project)
    effects = tomllib.loads(project.read_text())["effects"]
    masks = range(1 << sum(bit not in PADDING for bit in effects.values()))
    for padding in (0, 0x2A5F1C63 << PADDING.start):
        failing = [m for m in masks if any(holds(e["when"], effects, m | padding) for e in errors)]
        if failing != sorted(expect["failing_masks"]):
            raise Mismatch(f"of {len(effects)} effects, masks {failing} fail, expected {expect['failing_masks']}")
    places = [f"{Path(e['file']).name}:{e['line']}" for e in errors]
    if "error_at" in expect and expect["error_at"] not in places:
        raise Mismatch(f"errors at {places}, expected {expect['error_at']}")


def set_uniforms(wanted, uniforms, locations):
    by_name = {u["name"]: u for u in uniforms}
    for u in uniforms:
        if "unit" in u:
            mesa.upload(locations[u["name"]], "int", range(u["unit"], u["unit"] + u["array_size"]))
    data = {}
    for name, values in wanted.items():
        element = re.fullmatch(r"(.*)\[(\d+)\]", name)
        base, index = (name, 0) if name in by_name or not element else (element[1], int(element[2]))
        flat = data.setdefault(base, [])
        flat += [0] * (index * len(values) - len(flat)) + values
    for base, values in data.items():  # from the base: a location in an array's unused tail may be an error
        if base in by_name:
            mesa.upload(locations[base], by_name[base]["type"], values)


def check_variant(product, expect, mask, pixel):
    texts, interface, locations = product.variant("case", mask)
    set_uniforms(expect.get("uniforms", {}), interface["uniforms"], locations)
    position = [a["location"] for a in interface["attributes"] if a["name"] == "position"]
    drawn = mesa.draw(position[0] if position else 0)
    if any(abs(a - b) > 1 for a, b in zip(drawn, pixel)):
        raise Mismatch(f"mask {mask}: drew {drawn}, expected {pixel}")
    offsets = {f"{b['name']}.{m['name']}": m["offset"] for b in interface["blocks"] for m in b["members"]}
    for name, offset in expect.get("offsets", {}).items():
        if offsets.get(name) != offset:
            raise Mismatch(f"{name} at offset {offsets.get(name)}, expected {offset}")
    return texts["fragment"]


def check(executable, case):
    expect = json.loads((case / "expect.json").read_text())
    project = case / "shadervariants.toml"
    with tempfile.TemporaryDirectory() as out:
        product = Product(executable, out)
        if "failing_masks" in expect:
            check_errors(product, expect, project)
            check_errors(product, expect, padded(case, out))
            return
        if errors := product.build(project):
            raise Mismatch(f"refused: {errors[0]['message']}")
        text = "".join(check_variant(product, expect, int(m), p) for m, p in expect["pixel"].items())
        for macro in expect.get("driver_decides", []):
            if macro not in text:
                raise Mismatch(f"the test of {macro} was decided offline")


class Cases(unittest.TestCase):
    def test_all(self):
        cases = sorted(SOURCE.glob("tests/cases/*/*"))
        self.assertTrue(cases)
        for case in cases:
            with self.subTest(case.name):
                check(TOOL, case)


if __name__ == "__main__":
    unittest.main()
