"""The keys for engines that already have a permutation system."""

import unittest

from drawing import VERTEX, ProjectTest
from harness import SOURCE

MAIN = "#version 330\nout vec4 c;\nvoid main() { c = vec4(%s); }\n"


class Headings(ProjectTest):
    def test_the_more_specific_wins_and_preludes_add_up(self):
        self.write({"engine/head.glsl": "const float first = float(__VERSION__);"})
        project = """prelude = "engine/head.glsl"
defines = { N = 1, GONE = 1 }
fragment = { defines = { N = 2, S = 1 } }
[targets."330 core"]
[targets."300 es"]
defines = { N = 3 }
fragment.prelude = "#define ON_ES"
[programs.p]
vertex = "p.vert"
fragment = { file = "p.frag", prelude = "const float second = first + 1.0;", defines = { S = 5 } }
defines = { GONE = false }
"""
        checks = "#if defined(GONE) || defined(ON_ES) != defined(GL_ES)\n#error wrong\n#endif\n"
        vertex = VERTEX + "#ifdef S\n#error wrong\n#endif"
        self.assertEqual(self.build(project, vertex=vertex, fragment=MAIN % "second, N, S, 0" + checks), [])
        self.assertEqual(self.pixels(), [[331, 2, 5, 0]])
        self.assertEqual(self.pixels(0, "--target", "300 es"), [[301, 3, 5, 0]])
        self.build(project, "-DN=9", vertex=vertex, fragment=MAIN % "N")
        self.assertEqual(self.pixels(0, "--target", "300 es"), [[9] * 4])

    def test_a_prelude_may_hold_the_version_and_its_faults_name_it(self):
        self.build('prelude = "#version 330"', vertex=VERTEX[13:], fragment=(MAIN % "1")[13:])
        self.assertTrue(self.expand().startswith("#version 330\n"))
        (error,) = self.build('\nprelude = "int x = y;"', vertex=VERTEX, fragment=MAIN % "1", status=1)[:1]
        self.assertEqual(error["file"], "<prelude at shadervariants.toml:3>")
        self.assertEqual(self.errors('prelude = "gone.glsl"'), [("cannot find the file 'gone.glsl'", "1")])


class Effects(ProjectTest):
    def test_choices_and_derived_effects(self):
        project = """rules = ["!USE_MAP || !BUMP"]
[effects]
LIGHT = { bit = 0, choices = [[], ["USE_LIGHT", "USE_MAP"], ["USE_LIGHT", "TAPS=4"]] }
SKIN = 2
BUMP = 3
[derived]
BUMP = "BUMP && LIT"
LIT = "USE_LIGHT && !SKIN"
"""
        names = ("USE_LIGHT", "USE_MAP", "TAPS", "BUMP")
        defaults = "".join(f"#ifndef {name}\n#define {name} 0\n#endif\n" for name in names)
        self.assertEqual(self.build(project, fragment=(MAIN % ", ".join(names)).replace("out", defaults + "out")), [])
        for mask, pixel in (
            ("BUMP", [0] * 4),
            ("LIGHT=1", [1, 1, 0, 0]),
            ("LIGHT=2,BUMP", [1, 0, 4, 1]),
            ("LIGHT=2,BUMP,SKIN", [1, 0, 4, 0]),
        ):
            self.assertEqual(self.pixels(mask), [pixel])
        self.assertIn("!USE_MAP", self.tool("reflect", "g.shvpack", "p", "--mask", "LIGHT=1,BUMP", status=1).stderr)
        self.assertEqual(self.errors('[derived]\nX = "Y"\nY = "X"'), [("X is derived from itself", "1")])

    def test_programs_may_have_their_own_effects_on_the_same_bits(self):
        many = "".join(f"W{bit} = {bit}\n" for bit in range(63))
        project = f"""rules = ["!FOG || SKIN"]
[effects]
SKIN = 0
FOG = 63
[programs.p]
fragment = "p.frag"
rules = ["!SKIN || FOG"]
[programs.water]
fragment = "water.frag"
[programs.water.effects]
{many}"""
        tests = "".join(f"#ifdef W{bit}\nint w{bit};\n#endif\n" for bit in range(63))
        self.write({"water.frag": tests + "#if FOG || SKIN\nint fog;\n#endif\nvoid main() {}"})
        self.assertEqual(self.build(project, fragment="#if SKIN && FOG\nint both;\n#endif\nvoid main() {}"), [])
        self.assertEqual([p["variants"] for p in self.manifest()["programs"]], [2, 2**64 - 1])
        self.assertEqual(self.expand(1, program="water"), "int w0;\nvoid main() {}\n")
        self.assertIn("fog", self.expand("FOG,W5", program="water"))
        self.tool("reflect", "g.shvpack", "p", "--mask", "W5", status=2)
        self.write(
            {
                "use.cpp": '#include "g.hpp"\n#include "g.h"\nstatic_assert(g::W1 == 2 && g::SKIN == 1);\n'
                "static_assert((g::effects::water::W0 | g::effects::water::FOG) == (g_water_W0 | g_FOG));"
            }
        )
        self.run_command("c++", "-std=c++20", "-fsyntax-only", "-I", SOURCE / "runtime/include", "use.cpp")

    def test_the_suggested_rule_excludes_exactly_what_fails(self):
        effects = '[effects]\nA = 0\nB = 1\nQ = { bit = 2, values = ["low", "high"] }'
        fragment = "#define low 0\n#define high 1\n#if A && !B\nint x = y;\n#elif B && Q\nint z = w;\n#endif\n"
        fragment += "#if A\nint a;\n#endif\n#if B\nint b;\n#endif\nint q = Q;\nvoid main() {}"
        errors = self.build(effects, fragment=fragment, vertex="void main() { gl_Position = vec4(0.0); }", status=1)
        self.assertEqual((["rule" in e for e in errors], sum(e["variants"] for e in errors)), ([False, True], 4))
        rule = self.tool("build", status=1).stderr.rsplit("add to its rules: ", 1)[1]
        self.build(f"rules = [{rule}]\n{effects}", fragment=fragment, vertex="void main() { gl_Position = vec4(0.0); }")
        kept = [mask for mask in range(8) if not (mask & 3 == 1 or mask & 6 == 6)]
        for mask in range(8):
            self.tool("reflect", "g.shvpack", "p", "--mask", str(mask), status=0 if mask in kept else 1)


class RuntimeDefines(ProjectTest):
    PROJECT = "[defines]\nN = { default = 4, max = 2000, runtime = true }"

    def test_are_validated_at_both_ends(self):
        self.build(self.PROJECT, fragment=MAIN % "N" + "#ifndef N\n#error wrong\n#endif")
        self.assertEqual(self.pixels(), [[4] * 4])
        self.assertIn("out of range", self.errors(self.PROJECT, fragment=MAIN % "1" + "int a[N]; int b = a[4];")[0][0])
        fragment = "#version 330\nuniform vec4 v[N];\nout vec4 c;\nvoid main() { c = v[0]; }"
        (error,) = self.build(self.PROJECT + "\n[limits]\nuniforms = 1000", fragment=fragment, status=1)
        self.assertIn("N = 2000", error["notes"][-1]["message"])

    def test_are_refused_where_the_text_would_depend_on_them(self):
        for use in ("#if N > 2\n#endif", "#define P(a, b) a##b\n#define Q(a, b) P(a, b)\nint Q(x, N);"):
            self.assertIn("known only at run time", self.errors(self.PROJECT, fragment=MAIN % "1" + use)[0][0])
        self.assertIn("'default' must be", self.errors(self.PROJECT.replace("2000", "3"))[0][0])

    def test_take_the_type_of_their_default_and_are_one_operand(self):
        project = """[defines]
BIAS = { default = -0.5, runtime = true }
PIXEL = { default = "vec2(1.0f / 4.0, 3)", runtime = true }
SUM = { default = "1.0 + 2", runtime = true }
SHIFT = { default = -2, max = 3, runtime = true }
ON = { default = false, runtime = true }"""
        main = "void main() { float a = 1.0; c = vec4(a-BIAS, PIXEL.y, 2.0 * SUM, ON ? 0 : -SHIFT); }"
        self.build(project, fragment="#version 330\nout vec4 c;\n" + main)
        self.assertEqual(self.pixels(), [[1.5, 3, 6, 2]])
        self.assertEqual(
            {d["name"]: (d["type"], d["default"], d["max"]) for d in self.manifest()["programs"][0]["runtime_defines"]},
            {
                "BIAS": ("float", -0.5, None),
                "PIXEL": ("vec2", "vec2(1.0 / 4.0, 3)", None),
                "SUM": ("float", "(1.0 + 2)", None),
                "SHIFT": ("int", -2, 3),
                "ON": ("bool", False, None),
            },
        )

    def test_are_constants_and_nothing_else(self):
        for keys, message in {
            'default = "x"': "cannot have 'x'",
            'default = "1; 2"': "cannot have ';'",
            'default = "1, 2"': "cannot have ','",
            'default = "1) + (2"': "cannot tell the type",
            'default = ""': "cannot tell the type",
            'default = "vec2(1) * mat2(1)"': "cannot tell the type",
            'default = "vec2(1)", max = 2': "only a number",
            "default = 2.5, max = 2": "must be at most 2.0",
            "default = 5000000000": "'default' must be",
            "max = 2": "write a run-time define as",
        }.items():
            self.assertIn(message, self.errors(f"[defines]\nN = {{ {keys}, runtime = true }}")[0][0])

    def test_need_a_maximum_where_they_size_something(self):
        project = "effects.A = 0\n[defines]\nN = { default = 4, runtime = true }"
        head = "#version 430\nout vec4 c;\nvoid main() { c = vec4(1); }\n"
        wanted = "run-time define N decides a size here, so it needs a 'max'"
        for use, when in {
            "uniform float a[N];": "1",
            "uniform float[int(N * 0.5)] a;": "1",
            "uniform B { vec4 a[2][N]; };": "1",
            "uniform float a[];\nfloat f() { return a[N]; }": "1",
            "#if A\nconst int n = N;\n#else\nconst int n = 2;\n#endif\nconst int m = n + 1;\nuniform float a[m];": "A",
            "const int n = N;\nvoid f() { const int n = 1; }\nuniform float a[n];": "1",
        }.items():
            self.assertEqual(self.errors(project, fragment=head + use), [(wanted, when)], use)
        harmless = "const int n = N;\nuniform float b[8];\nvoid f() { const int n = 1; float a[n]; a[0] = b[N]; }"
        self.build(project + "\n", fragment=head + harmless)

    def test_cannot_move_what_the_pack_fixes(self):
        project = self.PROJECT.replace("2000", "6")
        head = "#version 440\nout vec4 c;\nvoid main() { c = vec4(a[0]); }\n".replace("out", "%s\nout")
        for declaration, message in {
            "layout(location = N) uniform float a[2];": "cannot give a location",
            "uniform float a[8 - N];": "shrinks as a run-time define grows",
        }.items():
            self.assertIn(message, self.errors(project, fragment=head % declaration)[0][0])


class OwnNumbers(ProjectTest):
    PROJECT = """attributes = { at = 3, alias = 3, elsewhere = 0 }
samplers = { flat_map = 2, cube_map = 2, elsewhere = 0 }
blocks = { Scene = 5 }
outputs = { c = 0, glow = 2 }
effects = { CUBE = 0, FLAT = 1, ALIAS = 2 }
"""
    VERTEX = "#version 330\nin vec2 free, at, alias;\n"
    VERTEX += "void main() { gl_Position = vec4(at, 0.0, 1.0);\n#if ALIAS\nalias;\n#endif\n}"
    FRAGMENT = """#version 330
uniform sampler2D other, flat_map;
uniform samplerCube cube_map;
uniform Scene { vec4 tint; };
out vec4 glow, c;
void main() {
    c = tint;
    glow = vec4(9.0);
#if FLAT
    c += texture(flat_map, vec2(0.5));
#endif
#if CUBE
    c += texture(cube_map, vec3(0.5));
#endif
}"""

    def test_aliases_clash_only_where_both_are_used(self):
        self.assertEqual(
            self.errors(self.PROJECT, vertex=self.VERTEX, fragment=self.FRAGMENT),
            [
                ("'alias' and 'at' are both in use, and both have attribute location 3", "ALIAS"),
                ("'cube_map' and 'flat_map' are both in use, and both have texture unit 2", "CUBE && FLAT"),
            ],
        )

    def test_are_kept_and_others_keep_clear(self):
        self.build('rules = ["!ALIAS", "!CUBE || !FLAT"]\n' + self.PROJECT, vertex=self.VERTEX, fragment=self.FRAGMENT)
        keys = {"attributes": "location", "uniforms": "unit", "blocks": "binding", "outputs": "location"}
        numbers = {r["name"]: r[keys[kind]] for kind, records in self.reflect("FLAT").items() for r in records}
        self.assertEqual(
            numbers,
            {"free": 1, "at": 3, "alias": 3, "other": 1, "flat_map": 2, "cube_map": 2, "Scene": 5, "c": 0, "glow": 2},
        )
        self.assertEqual(self.pixels("FLAT", values={"Scene": [1] * 4, "flat_map": (1, [1, 2, 3, 4])}), [[2, 3, 4, 5]])

    def test_must_agree_with_the_shader(self):
        vertex = VERTEX.replace("in ", "layout(location = 1) in ", 1)
        self.assertEqual(
            self.errors("attributes.at = 2", vertex=vertex, fragment=MAIN % "1"),
            [("the shader gives 'at' attribute location 1, and [attributes] gives it 2", "1")],
        )


if __name__ == "__main__":
    unittest.main()
