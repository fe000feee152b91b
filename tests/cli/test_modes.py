"""Effects that a shader tests with `if`."""

import unittest

from drawing import ProjectTest

FRAGMENT = """#version 330
out vec4 c;
void main() { c = vec4(0.0); if (A) c.r = 1.0; c.g = float(N); c.b = B ? 1.0 : 0.0; c.a = float(M); }"""


def effects(mode, top=""):
    return f"""{top}\n[effects]
A = {{ bit = 1, mode = "{mode}" }}
N = {{ bit = 12, values = [false, 2, 5], mode = "{mode}" }}
C = {{ bit = 20, choices = [[], ["B"], ["B", "M=7"]], mode = "{mode}" }}"""


CASES = [
    (a << 1 | n << 12 | c << 20, [a, (0, 2, 5)[n], c > 0, (0, 0, 7)[c]])
    for a, n, c in ((0, 0, 0), (1, 1, 2), (0, 2, 1), (1, 0, 1))
]


class Modes(ProjectTest):
    def test_constant_and_dynamic_draw_the_same(self):
        for mode, variants in (("constant", 18), ("dynamic", 1)):
            self.assertEqual(self.build(effects(mode, 'targets = ["330", "100"]'), fragment=FRAGMENT), [])
            self.assertEqual(self.manifest()["programs"][0]["variants"], variants)
            for target in ("330", "100"):
                for mask, pixel in CASES:
                    uniforms = self.reflect(mask, "--target", target)["uniforms"]
                    bits = {u["name"]: [mask >> u["effect_bit"] & 1] for u in uniforms}
                    self.assertEqual(len(bits), 5 if mode == "dynamic" else 0)
                    self.assertEqual(self.pixels(mask, "--target", target, values=bits), [pixel])

    def test_the_engine_may_hold_the_dynamic_bits(self):
        project = effects("dynamic", 'dynamic_mask = "frame.on"\ntargets = ["330", "120"]')
        declared = FRAGMENT.replace("out ", "struct F { int on; };\nuniform F frame;\nout ")
        self.build(project, fragment=declared)
        self.assertEqual([u["name"] for u in self.reflect()["uniforms"]], ["frame.on"])
        for target in ("330", "120"):
            for mask, pixel in CASES:
                self.assertEqual(self.pixels(0, "--target", target, values={"frame.on": [mask]}), [pixel])
        self.assertIn(("'frame' is not declared", "1"), self.errors(project, fragment=FRAGMENT))
        self.assertIn("only bits 0 to 31", self.errors(project.replace("= 20", "= 31"))[0][0])
        self.assertIn("only bits 0 to 23", self.errors(project.replace("= 20", "= 24"), fragment=declared)[0][0])

    def test_a_conditional_on_one_says_what_to_write(self):
        for mode in ("constant", "dynamic"):
            for test in ("#ifdef A", "#ifndef A", "#if A", "#if defined(A)", "#define X A\n#if X"):
                (error,) = self.errors(effects(mode), fragment=f"{FRAGMENT}\n{test}\n#endif")
                self.assertRegex(error[0], rf"A has mode \"{mode}\".*write 'if \(A\)'")

    def test_dynamic_effects_are_not_counted_as_variants(self):
        project = effects("dynamic", 'rules = ["!A || D"]') + "\nD = 0"
        (error,) = self.build(project, fragment=FRAGMENT + "\n#if D\nint x = y;\n#endif", status=1)
        self.assertEqual((error["when"], error["variants"]), ("D", 1))

    def test_a_shader_that_needs_a_constant_only_loses_its_uber_form(self):
        fragment = FRAGMENT + "\nfloat sized[N + 1];"
        (warning,) = self.build(effects("constant"), fragment=fragment)
        self.assertRegex(warning["message"], "gets no uber form.*constant")
        self.assertEqual(warning["line"], 4)
        self.assertTrue(self.errors(effects("dynamic"), fragment=fragment))


if __name__ == "__main__":
    unittest.main()
