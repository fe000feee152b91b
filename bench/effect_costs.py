#!/usr/bin/env python3
"""Runs `shadervariants bench` for the figures of docs/effect-cost.md and docs/glsl-library.md.

usage: bench/effect_costs.py BUILD_DIR [verdicts|branches|post]...
`post` also writes docs/post.png, and needs Pillow.
"""

import importlib
import json
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

from build_times import table

SOURCE = Path(__file__).resolve().parents[1]
HEAD = """#version 330
#shader vertex
in vec2 at;
void main() { gl_Position = vec4(at, 0.0, 1.0); }
#shader fragment
#include <shv/logic.glsl>
#include <shv/hash.glsl>
out vec4 color;
"""
VERDICTS = """void main() {
    color = gl_FragCoord / 256.0;
#ifdef HEAVY
    for (int i = 0; i < 8; ++i) color = sin(color.yzwx * 3.0);
#endif
#ifdef FREE
    color = color.yxzw;
#endif
#ifdef EMPTY
#endif
}"""
BRANCHES = """void main() {
    vec4 x = gl_FragCoord / 256.0;
    float side = %s;
    for (int i = 0; i < 16; ++i) {
        side = fract(side + 0.37);
#ifdef BRANCH_FREE
        x += when_gt(side, 0.5) * (WORK);
#else
        if (side > 0.5) x += WORK;
#endif
    }
    color = x;
}"""


class Costs:
    def __init__(self, build: Path, scratch: Path) -> None:
        self.tool, self.demo, self.scratch = build / "bin/shadervariants", build / "bin/demo", scratch

    def run(self, *arguments: str | Path) -> str:
        return subprocess.run(
            [self.tool, *arguments], cwd=self.scratch, capture_output=True, text=True, check=True
        ).stdout

    def build(self, code: str, *effects: str) -> None:
        (self.scratch / "main.shader").write_text(HEAD + code)
        bits = "".join(f"effects.{name} = {bit}\n" for bit, name in enumerate(effects))
        (self.scratch / "shadervariants.toml").write_text(f'name = "timed"\n{bits}programs.main.source = "main.shader"')
        self.run("build")

    def bench(self, mask: str) -> dict[str, Any]:
        return dict(json.loads(self.run("bench", "timed.shvpack", "main", "--mask", mask, "--json")))

    def verdicts(self) -> None:
        self.build(VERDICTS, "HEAVY", "FREE", "EMPTY")
        runs = [self.bench("HEAVY,FREE,EMPTY")["effects"] for _ in range(20)]
        row = table("Of 20 runs", "effect", "significant")
        for rows in zip(*runs):
            row(rows[0]["name"], sum(each["significant"] for each in rows))

    def branches(self) -> None:
        row = table(
            "Branch-free against `if`", "guarded work", "neighbouring pixels", "branch-free", "`if`", "significant"
        )
        for weight, work in (("light", "0.1 * x.yzwx"), ("heavy", "0.1 * sin(exp2(-x.yzwx * x))")):
            for pattern, side in (
                ("agree", "floor(gl_FragCoord.x / 64.0) * 0.23"),
                ("differ", "hash_weyl(floor(gl_FragCoord.xy))"),
            ):
                self.build(f"#define WORK {work}\n{BRANCHES % side}", "BRANCH_FREE")
                result = self.bench("BRANCH_FREE")
                free, (cost,) = result["baseline_ms"], result["effects"]
                row(
                    weight,
                    pattern,
                    f"{free:.2f} ms",
                    f"{free - cost['cost_ms']:.2f} ms",
                    "yes" if cost["significant"] else "no",
                )

    def post(self) -> None:
        image, draw = (importlib.import_module(f"PIL.{name}") for name in ("Image", "ImageDraw"))
        subprocess.run([self.demo, "--picture", self.scratch / "scene.png"], check=True)
        image.open(self.scratch / "scene.png").crop((406, 259, 676, 461)).save(self.scratch / "scene.png")
        self.run("build", SOURCE / "shaders/post")
        names = [effect["name"] for effect in json.loads((self.scratch / "post.json").read_text())["effects"]]
        bench = ["bench", "post.shvpack", "post", "--texture", "u_scene=scene.png", "--mask"]
        print(self.run(*bench, ",".join(names), "--size", "640x480"))
        sheet = image.new("RGB", (4 * 272, 2 * 204))
        for index, mask in enumerate(["0", *names]):
            self.run(*bench, mask, "--size", "270x202", "--frames", "2", "--picture", "panel.png")
            corner = (index % 4 * 272 + 1, index // 4 * 204 + 1)
            sheet.paste(image.open(self.scratch / "panel.png"), corner)
            label = mask if index else "none"
            draw.Draw(sheet).rectangle((*corner, corner[0] + 6 * len(label) + 8, corner[1] + 14), "black")
            draw.Draw(sheet).text((corner[0] + 4, corner[1] + 2), label)
        sheet.save(SOURCE / "docs/post.png", optimize=True)


def main(build: str, *parts: str) -> None:
    for part in parts or ("verdicts", "branches"):
        with tempfile.TemporaryDirectory() as scratch:
            getattr(Costs(Path(build).resolve(), Path(scratch)), part)()


if __name__ == "__main__":
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    main(*sys.argv[1:])
