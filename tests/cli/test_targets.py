"""One source for several versions of GLSL."""

import json
import unittest

from drawing import ProjectTest

TARGETS = ["120", "150", "330 core", "450 core", "100", "300 es", "310 es"]
VALUES = {
    "texture": (2, list(range(16))),
    "sample": [0.5],
    "inner.map": (1, [1, 0, 0, 0]),
    "shade": (1, [0.5], "shadow"),
}

LEGACY_VERTEX = """attribute vec2 at;
varying vec2 uv;
uniform float sample;
mat2 transpose(mat2 m) { return mat2(m[0][0], m[1][0], m[0][1], m[1][1]); }
void main() { uv = transpose(mat2(1.0, 0.0, 0.0, 1.0)) * at * sample + 0.5; gl_Position = vec4(at, 0.0, 1.0); }"""
LEGACY_FRAGMENT = """varying vec2 uv;
uniform sampler2D texture;
uniform float sample;
float round(float x) { return x + 100.0; }
void main() {
#ifdef A
    gl_FragData[0] = texture2DProj(texture, vec3(uv, 1.0)) + round(sample);
#else
    gl_FragColor = texture2D(texture, uv);
#endif
}"""
MODERN_VERTEX = """#version 300 es
layout(location = 2) in highp vec2 at;
smooth out vec2 uv;
void halve(in vec2 x, out vec2 y) { y = x * 0.5f; }
void main() { halve(at, uv); uv += 0.5; gl_Position = vec4(at, 0.0, 1.0); }"""
MODERN_FRAGMENT = """#version 300 es
precision highp float;
struct Inner { sampler2D map; };
in vec2 uv;
uniform Inner inner;
uniform highp sampler2D sample_map;
layout(location = 0) out vec4 colour;
vec4 fetch(sampler2D from, vec2 colour) { return textureProj(from, vec3(colour, 1.0)); }
void main() {
    colour = fetch(sample_map, uv);
#ifdef A
    colour += texture(inner.map, uv);
    return;
#endif
    colour = -colour;
}"""
TEXELS = [list(range(at, at + 4)) for at in range(0, 16, 4)]


def project(targets=TARGETS):
    return f"targets = {json.dumps(targets)}\neffects.A = 0\nlimits.samplers = 8"


class Bridging(ProjectTest):
    def test_a_legacy_shader_draws_the_same_everywhere(self):
        vertex = LEGACY_VERTEX.replace("transpose", "inverse")
        self.assertEqual(self.build(project(), vertex=vertex, fragment=LEGACY_FRAGMENT), [])
        for target in TARGETS:
            with self.subTest(target):
                self.assertTrue(self.expand(0, "--target", target).startswith(f"#version {target}\n"))
                self.assertEqual(self.pixels(0, "--target", target, values=VALUES, size=2), TEXELS)
                shifted = [[x + 100.5 for x in texel] for texel in TEXELS]
                self.assertEqual(self.pixels("A", "--target", target, values=VALUES, size=2), shifted)
        self.assertNotRegex(self.expand(0, "--target", "330 core"), "varying|texture2D|gl_FragColor")

    def test_an_old_target_keeps_an_old_shaders_names(self):
        shim = "vec4 texture(sampler2D s, vec2 at) { return texture2D(s, at); }\nuniform sampler2D map;\n"
        for fragment in (LEGACY_FRAGMENT, shim + "void main() { gl_FragColor = texture(map, vec2(0.0)); }"):
            self.build(project(["100", "330"]), vertex=MODERN_VERTEX, fragment=fragment)
            self.assertNotIn("shv_own_texture", self.expand())

    def test_a_modern_shader_draws_the_same_everywhere(self):
        self.assertEqual(self.build(project(), vertex=MODERN_VERTEX, fragment=MODERN_FRAGMENT), [])
        values = {**VALUES, "sample_map": VALUES["texture"]}
        for target in TARGETS:
            with self.subTest(target):
                self.assertEqual(self.reflect(0, "--target", target)["attributes"][0]["location"], 2)
                self.assertEqual(self.pixels(0, "--target", target, values=values, size=2)[3], [-12, -13, -14, -15])
                self.assertEqual(self.pixels("A", "--target", target, values=values, size=2)[3], [13, 13, 14, 15])

    def test_numbers_that_the_target_cannot_write_still_hold(self):
        vertex = MODERN_VERTEX.replace("300 es", "450").replace("smooth out", "layout(location = 4) out")
        fragment = """#version 450
layout(location = 4) in vec2 uv;
layout(binding = 3) uniform sampler2D map;
layout(std140, binding = 2) uniform One { vec4 one; };
layout(binding = 5, std140) uniform Two { vec4 two; };
layout(location = 0) out vec4 c;
void main() { c = texture(map, uv) * one + two; }"""
        targets = ["450", "330", "140", "300 es"]
        self.build(project(targets), vertex=vertex, fragment=fragment)
        values = {"map": VALUES["texture"], "One": [2] * 4, "Two": [1] * 4}
        for target in targets:
            interface = self.reflect(0, "--target", target)
            self.assertEqual(
                [interface["uniforms"][0]["unit"], *(b["binding"] for b in interface["blocks"])], [3, 2, 5]
            )
            self.assertEqual(self.pixels(0, "--target", target, values=values, size=2)[1], [9, 11, 13, 15])
        line = "layout(binding = 3) uniform sampler2D map;"
        fragment = fragment.replace(line, f"#ifdef A\n{line}\n#else\n{line.replace('3', '4')}\n#endif")
        self.build(project(["330"]), vertex=vertex, fragment=fragment.replace("binding = 4", "binding = 2 * 2"))
        self.assertEqual([self.reflect(mask)["uniforms"][0]["unit"] for mask in (0, "A")], [4, 3])

    def test_shadow_look_ups_keep_their_result_type(self):
        targets = ["120", "330 core", "300 es"]
        for fragment in (
            "void main() { gl_FragColor = shadow2D(shade, vec3(uv, (uv.x))).rgra; }",
            "out vec4 c;\nvoid main() { c = vec4(vec3(texture(shade, vec3(uv, (uv.x)))), 1.0); }",
        ):
            self.build(
                project(targets),
                vertex=MODERN_VERTEX,
                fragment="varying vec2 uv;\nuniform sampler2DShadow shade;\n" + fragment,
            )
            for target in targets:
                self.assertEqual(self.pixels(0, "--target", target, values=VALUES, size=2)[:2], [[1] * 4, [0, 0, 0, 1]])

    def test_an_old_extension_that_the_target_has_built_in_is_dropped(self):
        fragment = """#version 100
#extension GL_OES_standard_derivatives : require
#extension GL_EXT_shader_texture_lod : require
precision mediump float;
uniform sampler2D map;
void main() { gl_FragColor = texture2DLodEXT(map, vec2(0.0), 0.0) + dFdx(gl_FragCoord.x); }"""
        self.build(project(["300 es"]), vertex=MODERN_VERTEX, fragment=fragment)
        self.assertEqual(self.pixels(values={"map": (1, [1, 2, 3, 4])}), [[2, 3, 4, 5]])
        self.assertNotIn("precision highp float", self.expand())

    def test_what_cannot_be_bridged_names_the_target_and_the_condition(self):
        fragment = "#version 120\nvoid main() {\n#ifdef A\nfloat x = 1;\n#endif\ngl_FragColor = vec4(0.0); }"
        (error,) = self.build(project(["330 core", "300 es"]), vertex=MODERN_VERTEX, fragment=fragment, status=1)
        self.assertEqual((error["target"], error["when"], error["line"]), ("300 es", "A", 4))
        self.assertIn("in program p for 300 es when A", self.tool("build", status=1).stderr)

    def test_outputs_without_numbers_need_them_on_old_targets_and_es(self):
        fragment = "#version 330\nout vec4 glow;\nout vec4 c;\nvoid main() { c = vec4(1.0); glow = vec4(2.0); }"
        for target in ("120", "300 es"):
            self.assertTrue(self.errors(project([target]), vertex=MODERN_VERTEX, fragment=fragment))
            self.build(project([target]) + "\noutputs = { c = 0, glow = 1 }", vertex=MODERN_VERTEX, fragment=fragment)
            self.assertEqual(self.pixels(), [[1] * 4])

    def test_targets_share_their_text_in_the_pack(self):
        body = "".join(
            f"float f{i}(float x) {{ return x * {i}.0 + sin(x) * cos(x) - f{i - 1}(x); }}\n" for i in range(1, 400)
        )
        body = "float f0(float x) { return x; }\n" + body + LEGACY_FRAGMENT.replace("round(sample)", "f399(sample)")
        sizes = []
        for targets in (["120"], ["120", "330 core", "300 es"]):
            self.build(
                project(targets), vertex=LEGACY_VERTEX.replace("transpose", "t"), fragment=body
            )
            sizes.append((self.folder / "g.shvpack").stat().st_size)
        self.assertLess(sizes[1], 1.5 * sizes[0])
        self.assertIn(
            "120, 300 es, 330 core", self.tool("reflect", "g.shvpack", "p", "--target", "100", status=2).stderr
        )


if __name__ == "__main__":
    unittest.main()
