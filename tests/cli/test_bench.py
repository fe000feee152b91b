"""What `bench` reports. How long things take is for bench/effect_costs.py."""

import json
import unittest

from drawing import ProjectTest
from harness import SOURCE
from PIL import Image

PROJECT = """rules = ["!DETAIL || LIT", "ONE != OTHER"]
effects = { LIT = 0, DETAIL = 1, FOG = 2, ONE = 3, OTHER = 4, SOFT = { bit = 9, mode = "constant" } }"""
FRAGMENT = """#version 330
uniform sampler2D map;
uniform vec4 tint;
uniform Block { float before; vec3 added; mat2 turn; };
out vec4 c;
void main() {
    c = tint * texture(map, vec2(0.5)) + vec4(added * turn[1][1] + turn[1][0], 0.0);
    if (SOFT) c.a = 1.0;
#if LIT && DETAIL && !FOG && ONE && !OTHER
    c.b = 1.0;
#endif
}"""
QUICK = ("--size", "8x4", "--frames", "4", "--warm-up", "1", "--rounds", "2")


class Bench(ProjectTest):
    def bench(self, *options, status=0):
        return self.tool("bench", "g.shvpack", "p", "--mask", "LIT,DETAIL,ONE,SOFT", *QUICK, *options, status=status)

    def test_reports_each_effect_the_uber_form_and_a_switch(self):
        self.build(PROJECT, fragment=FRAGMENT)
        result = json.loads(self.bench("--json").stdout)
        rows = {row["name"]: row for row in result["effects"]}
        self.assertGreater(result["baseline_ms"], 0)
        self.assertEqual(
            (rows["FOG"]["status"], rows["ONE"]["status"], rows["LIT"]["together_with"]), ("off", "required", "DETAIL")
        )
        for row in (rows["SOFT"], rows["DETAIL"], result["uber"], result["switch"]):
            self.assertEqual(row["significant"], abs(row["cost_ms"]) > row["interval_ms"] > 0)
        self.assertRegex(self.bench().stdout, r"(?s)FOG +OFF\n.*\nsum .*negative cost.*uber form.*switch")

    def test_draws_with_the_given_inputs(self):
        self.build(PROJECT, fragment=FRAGMENT)
        Image.new("RGB", (2, 2), (200, 100, 50)).save(self.folder / "in.png")
        self.bench(
            "--texture",
            "map=in.png",
            "--uniform",
            "tint=0.5,1,1,1",
            "--uniform",
            "added=0.2,0,0",
            "--picture",
            "out.png",
        )
        with Image.open(self.folder / "out.png") as picture:
            self.assertEqual((picture.size, picture.getpixel((7, 3))), ((8, 4), (151, 100, 255, 255)))

    def test_its_own_inputs_suit_the_examples(self):
        for folder, pack, program, mask, targets in (
            ("shaders", "example", "mesh", "0x13f", ("330 core", "300 es")),
            ("shaders/post", "post", "post", "FXAA,EXPOSURE", ("",)),
        ):
            self.tool("build", SOURCE / folder)
            for target in targets:
                done = self.tool(
                    "bench",
                    f"{pack}.shvpack",
                    program,
                    "--mask",
                    mask,
                    "--target",
                    target,
                    *QUICK,
                    "--picture",
                    f"{pack}.png",
                )
                self.assertEqual(done.stderr, "")
                with Image.open(self.folder / f"{pack}.png") as picture:
                    self.assertGreater(len(set(picture.getdata())), 8)

    def test_bad_input_is_named(self):
        self.build(PROJECT, fragment=FRAGMENT.replace("if (SOFT) c.a = 1.0", "if (SOFT) discard"))
        self.assertIn("wrote no pixel", self.bench().stderr)
        self.assertIn("did you mean 'tint'", self.bench("--uniform", "tnit=1", status=1).stderr)
        self.assertIn("takes 4 numbers", self.bench("--uniform", "tint=1,2", status=1).stderr)
        self.assertIn("not a number", self.bench("--uniform", "tint=red", status=2).stderr)
        self.assertIn("as PNG or JPEG", self.bench("--texture", "map=p.frag", status=1).stderr)

    def test_the_tool_links_no_gl(self):
        self.assertNotRegex(self.run_command("ldd", self.tool("--version").args[0]).stdout, "libE?GL|OpenGL")


if __name__ == "__main__":
    unittest.main()
