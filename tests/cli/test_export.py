import json
import os
import shutil
import struct
import unittest

from drawing import STAGES, ProjectTest, render
from harness import BUILD, SOURCE

PROJECT = (
    'effects = { A = 0, B = 5, SOFT = { bit = 9, mode = "dynamic" } }\nrules = ["!SOFT || A"]\nlimits.samplers = 8'
)
# The stages declare things in different orders, which is what automatic numbering gets wrong.
VERTEX = """#version 330
in vec2 unused, at;
#ifdef B
out mat2 only_b;
#endif
out vec2 uv;
out float ramp;
uniform float scale;
uniform vec4 tint;
void main() { uv = 0.5 * at + 0.5; ramp = scale * tint.x; gl_Position = vec4(at, 0.0, 1.0); }"""
FRAGMENT = """#version 330
in float ramp;
in vec3 never_produced;
in vec2 uv;
struct Lamp { vec2 power; bool on; };
uniform vec4 tint;
uniform sampler2D second, first;
uniform Lamp lamps[2];
uniform bvec2 flags[2];
uniform Scene { vec4 ambient; };
out vec4 c;
vec4 later();
vec4 unused() { return vec4(0.0); }
vec4[1] boxed(vec4 v) { return vec4[1](v); }
vec4 fetch (sampler2D map) { return boxed(texture(map, uv))[0]; }
void main() {
    c = tint * fetch(first) + ramp * texture(second, uv) + later();
#ifdef A
    if (lamps[1].on && flags[1].y && SOFT) c.rg += lamps[1].power;
#endif
}
vec4 same(vec4 v) { return v; }
vec4 later() { return same(ambient); }"""
VALUES = {
    "scale": [3],
    "tint": [2, 1, 0.5, 1],
    "first": (2, list(range(16))),
    "second": (1, [1, 0, 1, 0]),
    "Scene": [9, 8, 7, 6],
    "lamps[1].on": [1],
    "lamps[1].power": [100, 200],
    "flags": [0, 0, 0, 1],
    "shv_bit9": [1],
}


class ExportTest(ProjectTest):
    def export(self, to, *options, folder="out", pack="g.shvpack", status=0):
        cache = {**os.environ, "XDG_CACHE_HOME": str(self.folder / "cache")}
        return self.tool("export", pack, "--to", to, "-o", folder, *options, status=status, env=cache)

    def variants(self):
        return json.loads((self.folder / "out/index.json").read_text())["programs"][0]["variants"]

    def validate(self, to):
        modules = list(self.folder.glob("out/*.spv"))
        self.assertTrue(modules)
        for module in modules:
            self.run_command("spirv-val", "--target-env", "vulkan1.0" if "vulkan" in to else "opengl4.5", module)

    def check_pixels(self, to, values):
        self.export(to)
        for variant in self.variants():
            files = {stage: self.folder / "out" / variant[stage] for stage in STAGES}
            shaders = {stage: file.read_bytes() if "spirv" in to else file.read_text() for stage, file in files.items()}
            with self.subTest(to=to, mask=variant["mask"]):
                wanted = self.pixels(variant["mask"], values=values, size=2)
                self.assert_close(render(shaders, self.reflect(variant["mask"]), values, 2), wanted)


class Formats(ExportTest):
    def test_each_draws_what_the_source_draws(self):
        self.build(PROJECT, vertex=VERTEX, fragment=FRAGMENT)
        self.assertEqual(self.pixels("A", values=VALUES, size=2)[0], [115, 209, 14, 9])
        for to in ("glsl", "300 es", "410 core", "spirv-opengl"):
            self.check_pixels(to, VALUES)
        self.assertEqual([variant["mask"] for variant in self.variants()], [0, 1, 32, 33])
        self.validate("spirv-opengl")
        self.assertEqual((self.folder / "out/manifest.json").read_text(), (self.folder / "g.json").read_text())

    def test_old_versions_are_lifted(self):
        vertex = "attribute vec2 at;\nvarying vec2 uv;\n"
        vertex += "void main() { uv = 0.5 * at + 0.5; gl_Position = vec4(at, 0.0, 1.0); }"
        fragment = """varying vec2 uv;\nuniform sampler2D texture;\nuniform bool on%s;
void main() { gl_FragColor = on ? texture2D(texture, uv) : vec4(0.0); }"""
        for version, head, start, values in (
            ("120", "", " = true", {}),
            ("100", "precision highp float;\n", "", {"on": [1]}),
        ):
            self.build(
                "", vertex=f"#version {version}\n{vertex}", fragment=f"#version {version}\n{head}{fragment % start}"
            )
            for to in ("spirv-vulkan", "spirv-opengl"):
                self.export(to)
                self.validate(to)
            self.check_pixels("spirv-opengl", {**values, "texture": VALUES["first"]})
            self.assertEqual(self.pixels(values={**values, "texture": VALUES["first"]}, size=2)[1], [4, 5, 6, 7])

    def test_names_that_the_format_reserves_are_changed(self):
        fragment = """#version 330
uniform sampler2D sampler;
uniform float sample;
out vec4 c;
float average(vec2 v) { return v.x + v.y; }
void main() { c = texture(sampler, vec2(0.5)) * average(vec2(sample)); }"""
        self.build("", fragment=fragment)
        self.export("spirv-vulkan")
        self.validate("spirv-vulkan")
        self.export("310 es")
        names = json.loads((self.folder / "out" / f"{self.variants()[0]['fragment']}.json").read_text())["gl_names"]
        interface = self.reflect()
        for uniform in interface["uniforms"]:
            uniform["gl_name"] = names.get(uniform["name"], uniform["name"])
        texts = {stage: (self.folder / "out" / self.variants()[0][stage]).read_text() for stage in STAGES}
        self.assertEqual(render(texts, interface, {"sampler": (1, [1, 2, 3, 4]), "sample": [2]}), [[4, 8, 12, 16]])

    def test_the_examples_are_valid_spirv(self):
        for folder, pack, masks in (("shaders", "example", "0\n0x13f\n0x11"), ("shaders/post", "post", "FXAA,GRAIN")):
            shutil.rmtree(self.folder / "out", ignore_errors=True)
            self.tool("build", SOURCE / folder)
            self.write({"masks": masks})
            for to in ("spirv-opengl", "spirv-vulkan"):
                done = self.export(to, "--masks", "masks", pack=f"{pack}.shvpack")
                self.assertEqual("must set u_exposure_stops" in done.stderr, (pack, to) == ("post", "spirv-vulkan"))
                self.validate(to)

    def test_a_vulkan_variant_draws_on_lavapipe(self):
        fragment = "#version 330\nin float ramp;\nin vec2 uv;\nuniform float bias;\n"
        fragment += "uniform vec4 tint;\nuniform Scene { vec4 ambient; };\n"
        self.build(
            "effects.B = 0",
            vertex=VERTEX,
            fragment=fragment + "out vec4 c;\nvoid main() { c = vec4(uv, ramp, bias) * tint + ambient; }",
        )
        self.export("spirv-vulkan")
        values = {**VALUES, "bias": [5], "ambient": VALUES["Scene"]}
        arguments = []
        for stage in STAGES:
            module = self.folder / "out" / self.variants()[1][stage]
            for block in json.loads(module.with_suffix(".spv.json").read_text())["ubos"]:
                data = bytearray(block["block_size"])
                for member in json.loads(module.with_suffix(".spv.json").read_text())["types"][block["type"]][
                    "members"
                ]:
                    struct.pack_into(f"{len(values[member['name']])}f", data, member["offset"], *values[member["name"]])
                self.write({f"{len(arguments)}.bin": bytes(data)})
                arguments += [str(block["set"]), str(block["binding"]), f"{len(arguments)}.bin"]
        modules = [self.folder / "out" / self.variants()[1][stage] for stage in STAGES]
        at = next(str(port["location"]) for port in self.reflect(1)["attributes"] if port["name"] == "at")
        drawn = self.run_command(BUILD / "bin/draw_vulkan", *modules, at, *arguments).stdout
        self.assertEqual([[float(x) for x in drawn.split()]], self.pixels(1, values=values))

    def test_what_a_format_cannot_hold_is_an_error_with_its_variant(self):
        self.build(PROJECT, vertex=VERTEX, fragment=FRAGMENT.replace("bool on;", "bool on; sampler2D map;"))
        self.assertRegex(self.export("spirv-vulkan", status=1).stderr, r"sampler inside a struct.*\nnote: .*program p")
        self.assertFalse((self.folder / "out/index.json").exists())
        self.build("", vertex="void main() { gl_Position = ftransform(); }", fragment="void main() {}")
        self.assertIn("ftransform", self.export("spirv-opengl", status=1).stderr)
        self.export("hlsl", status=2)


class Work(ExportTest):
    def setUp(self):
        super().setUp()
        self.build(PROJECT, vertex=VERTEX, fragment=FRAGMENT)

    def test_each_text_is_compiled_once_and_then_comes_from_the_cache(self):
        self.assertRegex(self.export("spirv-vulkan").stdout, r"^4 variants: \d+ files, 4 compiles")
        self.assertIn(" 0 compiles", self.export("spirv-vulkan", folder="again").stdout)
        for entry in list(self.folder.glob("cache/shadervariants/*")):
            entry.write_bytes(entry.read_bytes()[:-1] + b"?")
        next(self.folder.glob("again/*.spv")).write_bytes(b"cut short")
        self.assertIn(" 4 compiles", self.export("spirv-vulkan", folder="again").stdout)
        self.assertEqual(self.contents("again"), self.contents("out"))

    def test_shards_combine_to_the_whole(self):
        self.export("spirv-opengl", "--no-cache", "-j1")
        total = 0
        for shard in (5, 3, 2, 4, 1):
            self.export("spirv-opengl", "--shard", f"{shard}/5", "--no-cache", folder=f"part{shard}")
            total += len(self.contents(f"part{shard}"))
            shutil.copytree(self.folder / f"part{shard}", self.folder / "joined", dirs_exist_ok=True)
            self.export("spirv-opengl", "--shard", f"{shard}/5", folder="shared")
        self.assertEqual(self.contents("joined"), self.contents("out"))
        self.assertEqual(self.contents("shared"), self.contents("out"))
        self.assertEqual(total, len(self.contents("out")))
        for wrong in ("0/2", "3/2", "2", "a/b"):
            self.export("glsl", "--shard", wrong, status=2)

    def test_a_list_may_have_any_line_ends(self):
        for end in ("\n", "\r\n", "\r"):
            self.write({"masks": end.join(["# played", "p: B", "p: 0", ""])})
            self.assertIn("2 variants", self.export("glsl", "--masks", "masks").stdout)
            self.write({"masks": end.join(["p: B", "", "q: B"])})
            self.assertIn("masks:3:", self.export("glsl", "--masks", "masks", status=1).stderr)

    def test_an_empty_list_leaves_the_last_export(self):
        self.export("glsl")
        before = self.contents("out")
        self.write({"masks": ""})
        self.assertIn("lists no variants", self.export("glsl", "--masks", "masks", status=1).stderr)
        self.assertEqual(self.contents("out"), before)

    def test_removes_its_own_old_files_and_no_others(self):
        self.write({"out/notes.frag": "mine", "masks": "p: B"})
        self.export("spirv-vulkan")
        self.export("glsl", "--masks", "masks")
        self.assertEqual(len(self.contents("out")), 5)
        self.write({"out/index.json": "mine"})
        self.assertIn("not made by shadervariants", self.export("glsl", status=1).stderr)

    def test_the_cache_drops_what_was_used_longest_ago(self):
        cache = self.folder / "cache/shadervariants"
        self.export("spirv-vulkan")
        used, unused = set(cache.iterdir()), set()
        self.write({f"{cache}/0123456789abcdef": bytes(2 << 20), f"{cache}/mine.shvstage": "mine"})
        mine = set(cache.iterdir()) - used
        for number in range(3):
            unused.add(entry := cache / f"{number:016x}.shvstage")
            entry.write_bytes(bytes(400_000))
            os.utime(entry, (100 + number,) * 2)
        for entry in used | mine:
            os.utime(entry, (1, 1))
        self.assertIn(" 0 compiles", self.export("spirv-vulkan").stdout)
        self.export("spirv-opengl", "--cache-limit", "1")
        self.assertEqual((used | unused | mine) - set(cache.iterdir()), {cache / "0000000000000000.shvstage"})


if __name__ == "__main__":
    unittest.main()
