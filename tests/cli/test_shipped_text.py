"""What is changed in, and left out of, the text that ships."""

import unittest

import mesa
from drawing import STAGES, VERTEX, ProjectTest

HEAD = "#version 330\nout vec4 c;\n"


def by_name(records, key):
    return {record["name"]: record.get(key) for record in records}


class DeadFunctions(ProjectTest):
    def test_are_left_out_of_the_variants_that_never_call_them(self):
        fragment = f"""{HEAD}float later(float x);
float never() {{ return 9.0; }} float kept = 2.0;
float helper() {{
#ifdef B
    return 5.0;
#endif
    return 3.0;
}}
void main() {{
    c = vec4(kept);
#ifdef A
    c.x = later(1.0);
#endif
}}
float later(float x) {{ return x + helper(); }}"""
        self.build("effects = { A = 0, B = 1 }", fragment=fragment)
        self.assertEqual(self.expand(0), HEAD + "float kept = 2.0;\nvoid main() {\n    c = vec4(kept);\n}\n")
        self.assertEqual(self.expand("B"), self.expand(0))
        self.assertEqual([self.pixels(mask)[0][0] for mask in range(4)], [2, 4, 2, 6])

    def test_are_still_validated(self):
        fragment = HEAD + "void never() {\n#ifdef A\nmissing = 1;\n#endif\n}\nvoid main() {}"
        self.assertEqual(self.errors("effects.A = 0", fragment=fragment), [("'missing' is not declared", "A")])

    def test_stay_where_they_size_an_array_or_a_driver_may_call_them(self):
        fragment = f"""{HEAD}uniform float w[];
float one() {{ return 1.0; }}
float sizes() {{ return w[5] * one(); }}
float two() {{ return 2.0; }}
float on_some() {{
#ifndef GL_ARB_gpu_shader5
    return two();
#endif
    return 3.0;
}}
void main() {{
    c = vec4(w[0]);
#ifdef GL_ARB_gpu_shader5
    c.y = on_some();
#endif
}}"""
        self.build("", fragment=fragment)
        self.assertEqual(self.reflect()["uniforms"][0]["array_size"], 6)
        self.assertEqual(self.pixels(values={"w": [7] * 6}), [[7, 3, 7, 7]])
        self.assertIn("float two()", self.expand())


class UnusedDeclarations(ProjectTest):
    def test_reflection_says_which_variants_use_a_record(self):
        main = "void main() {\n#ifdef A\nc = vec4(f());\n#endif\n}"
        fragment = HEAD + "uniform float u;\nfloat f() { return u; }\n" + main
        self.build("effects.A = 0", fragment=fragment)
        for kind in ("uniforms", "outputs"):
            self.assertEqual([self.reflect(mask)[kind][0]["used"] for mask in (0, 1)], [False, True])
        (record,) = self.manifest()["programs"][0]["uniforms"]
        self.assertEqual((record["used"], self.manifest()["nodes"][record["unused_node"]]), (True, [0, 1, 0]))

    def test_do_not_push_what_is_used_past_a_limit(self):
        fragment = f"""{HEAD}uniform float spare[1020], rest[20];
uniform sampler2D idle[48], map;
uniform float last, none[30];
void main() {{ c = texture(map, vec2(0.0)) * (rest[19] + last); }}"""
        self.build("", fragment=fragment)
        uniforms = self.reflect()["uniforms"]
        self.assertEqual((by_name(uniforms, "location")["spare"], by_name(uniforms, "unit")["idle"]), (-1, None))
        self.assertLess(max(u["location"] + u["array_size"] for u in uniforms if u["used"]), 1024)
        values = {"map": (1, [1, 2, 3, 4]), "rest": [2] * 20, "last": [1]}
        self.assertEqual(self.pixels(values=values), [[3, 6, 9, 12]])

    def test_blocks_are_left_out_only_where_there_are_too_many(self):
        blocks = "".join(f"uniform B{i} {{ vec4 v{i}; }}{' b3' if i == 3 else ''};\n" for i in range(20))
        fragment = f"{HEAD}uniform Spare {{ vec4 s; }};\n#ifdef A\n{blocks}#endif\nuniform Used {{ vec4 u; }};\n"
        self.build("effects.A = 0", fragment=fragment + "void main() { c = u; }")
        self.assertEqual([self.expand(mask).count("uniform ") for mask in (0, 1)], [2, 1])

    def test_an_output_that_is_written_comes_first(self):
        self.build("", fragment="#version 330\nout vec4 spare, c;\nvoid main() { c = vec4(2.0); }")
        self.assertEqual(self.pixels(), [[2] * 4])

    def test_an_attribute_that_finds_no_gap_is_reported(self):
        vertex = "#version 330\n" + "".join(f"layout(location = {at}) in vec4 a{at};\n" for at in (3, 7, 11, 15))
        vertex += "in mat4 m;\nvoid main() { gl_Position = m * (a3 + a7 + a11 + a15); }"
        (error,) = self.errors("limits.attributes = 16", vertex=vertex, fragment=HEAD + "void main() {}")
        self.assertIn("'m' takes attribute location 19", error[0])


class SizesFromTheDriver(ProjectTest):
    def test_several_never_overlap(self):
        fragment = f"""{HEAD}const int units = gl_MaxCombinedTextureImageUnits;
struct Row {{ float at[gl_MaxDrawBuffers]; }};
uniform float a[units], b[int(0.3 / 0.1)];
uniform Row row;
uniform float plain;
void main() {{ c = vec4(a[0], b[1], row.at[0], plain); }}"""
        self.build("", fragment=fragment)
        self.assertEqual(self.pixels(values={"a": [1], "b": [0, 2], "row.at": [3], "plain": [4]}), [[1, 2, 3, 4]])
        flags = by_name(self.reflect()["uniforms"], "depends_on_driver")
        self.assertEqual(flags, {"a": True, "b": True, "row.at": True, "plain": None})


class Respelling(ProjectTest):
    def test_a_core_shader_loses_its_old_words(self):
        vertex = "#version 330 core\nattribute vec2 at;\nvarying vec2 uv;\n"
        vertex += "void main() { uv = at; gl_Position = vec4(at, 0.0, 1.0); }"
        fragment = "#version 330 core\nvarying vec2 uv;\nuniform sampler2D texture;\n"
        fragment += "void main() { gl_FragColor = texture2D(texture, uv); }"
        self.build("", vertex=vertex, fragment=fragment)
        self.assertNotRegex(self.expand() + self.expand(stage="vertex"), "attribute|varying|texture2D|gl_FragColor")
        self.assertEqual(self.pixels(values={"texture": (1, [1, 2, 3, 4])}), [[1, 2, 3, 4]])

    def test_varyings_that_met_by_location_still_meet(self):
        vertex = """#version 450
in vec2 at;
layout(location = 0) out float a;
layout(location = 1) out float b;
void main() { a = 1.0; b = 2.0; gl_Position = vec4(at, 0.0, 1.0); }"""
        fragment = """#version 450
layout(location = 0) in float b;
layout(location = 1) in float a;
layout(location = 5) uniform float u;
out vec4 c;
void main() { c = vec4(a, b, u, 0.0); }"""
        targets = ("120", "330 core", "300 es")
        self.build(f"targets = {list(targets)}", vertex=vertex, fragment=fragment)
        for target in targets:
            self.assertEqual(self.pixels(0, "--target", target, values={"u": [3]}), [[2, 1, 3, 0]])
            self.assertEqual(self.reflect(0, "--target", target)["uniforms"][0]["location"], 5)

    def test_a_name_of_ours_that_the_shader_has_is_avoided(self):
        fragment = HEAD + "void shv_main() { c = vec4(2.0); }\nvoid main() { shv_main(); }"
        self.build('targets = ["120"]', fragment=fragment)
        self.assertEqual(self.pixels(), [[2] * 4])


class RareDeclarations(ProjectTest):
    def test_an_array_that_is_declared_twice_has_one_location(self):
        for version in (330, 430):
            declarations = "uniform float a;\nuniform float w[];\nuniform float w[4];\nuniform float b;\n"
            body = "out vec4 c;\nvoid main() { c = vec4(a, w[0], w[3], b); }"
            self.build("", fragment=f"#version {version}\n{declarations}{body}")
            self.assertEqual(self.pixels(values={"a": [1], "w": [2, 0, 0, 3], "b": [4]}), [[1, 2, 3, 4]])
            program = mesa.link({stage: self.expand(stage=stage) for stage in STAGES}, [])
            for uniform in self.reflect()["uniforms"]:
                self.assertEqual(mesa.location(program, uniform["name"]), uniform["location"])

    def test_a_struct_may_be_defined_with_its_uniform_in_one_stage_only(self):
        vertex = VERTEX.replace("in vec2", "struct S { float z; };\nuniform S s;\nin vec2").replace("0.0", "s.z * 0.1")
        for names in ("s", "r, s"):
            body = f"uniform struct S {{ float z; }} {names};\nvoid main() {{ c = vec4(s.z); }}"
            self.build("", vertex=vertex, fragment=HEAD + body)
            self.assertEqual(self.pixels(values={"s.z": [2]}), [[2] * 4])

    def test_uniforms_may_share_a_struct_without_a_name(self):
        fragment = HEAD + "uniform struct{float z;} r, s;\nvoid main() { c = vec4(r.z, s.z, 0, 0); }"
        vertex = VERTEX.replace("in vec2", "uniform struct { float z; } %s;\nin vec2").replace("0.0", "s.z * 0.0")
        self.build("", vertex=vertex % "s, r", fragment=fragment)
        self.assertEqual(self.pixels(values={"r.z": [1], "s.z": [2]}), [[1, 2, 0, 0]])
        self.assertIn("needs a name", self.errors("", vertex=vertex % "s", fragment=fragment)[0][0])

    def test_a_struct_named_like_a_qualifier_breaks_only_its_own_variants(self):
        fragment = HEAD + "#ifdef A\nstruct uniform { float z; };\n#endif\nuniform float u;\nvoid main() {}"
        self.assertEqual([when for _, when in self.errors("effects.A = 0", fragment=fragment)], ["A"])

    def test_a_built_in_output_may_be_invariant(self):
        vertex = "#version 100\nattribute vec2 at;\nvoid main() { gl_Position = vec4(at, 0.0, 1.0); }"
        main = "void main() {\n#ifdef A\ngl_FragColor = vec4(2.0);\n#endif\n}"
        fragment = "#version 100\ninvariant gl_FragColor;\n" + main
        self.build('targets = ["300 es"]\neffects.A = 0', vertex=vertex, fragment=fragment)
        self.assertEqual(self.pixels("A"), [[2] * 4])

    def test_what_the_source_asks_of_the_driver_keeps_its_answer(self):
        vertex = "#version %s\nattribute vec2 at;\nvoid main() { gl_Position = vec4(at, 0.0, 1.0); }"
        fragment = "#version 120\nvoid main() { gl_FragData[0] = vec4(gl_FragData.length() - gl_MaxDrawBuffers + 2); }"
        self.build('targets = ["330 core"]', vertex=vertex % 120, fragment=fragment)
        self.assertEqual(self.pixels(), [[2] * 4])
        main = "void main() {\n#ifdef GL_FRAGMENT_PRECISION_HIGH\ngl_FragColor = vec4(0.5);\n#endif\n}"
        self.build('targets = ["120"]', vertex=vertex % 100, fragment="#version 100\n" + main)
        self.assertIn("vec4(0.5)", self.expand())

    def test_a_precision_statement_may_be_all_that_an_if_controls(self):
        main = "void main() { c = vec4(1); if (k == 5) precision highp int; c.x = 2.0; }"
        body = "uniform int k;\nout highp vec4 c;\n" + main
        vertex = VERTEX.replace("330", "300 es")
        self.build('targets = ["330 core"]', vertex=vertex, fragment="#version 300 es\n" + body)
        self.assertEqual(self.pixels(), [[2, 1, 1, 1]])

    def test_dead_code_that_writes_the_position_takes_no_attributes(self):
        dead = "in mat4 a, b, d, e;\nvoid skin() { gl_Position = a[0] + b[0] + d[0] + e[0]; }\nin vec2"
        self.build("", vertex=VERTEX.replace("in vec2", dead), fragment=HEAD + "void main() { c = vec4(1); }")
        used = {port["name"]: port["location"] for port in self.reflect()["attributes"] if port["used"]}
        self.assertEqual(used, {"at": 0})
        self.assertEqual(self.pixels(), [[1] * 4])


class BranchEffects(ProjectTest):
    def test_constant_and_dynamic_values_are_one_operand_of_one_type(self):
        fragment = HEAD + "void main() { c = vec4(N / 2, S * 2.0, 1.0 -M, 0.0); }"
        for mode in ("constant", "dynamic"):
            values = {"N": "[1, 1.5]", "S": '["1.0+1.0", "3.0"]', "M": "[-1.0, 2]"}
            project = "".join(
                f'effects.{name} = {{ bit = {bit}, values = {values[name]}, mode = "{mode}" }}\n'
                for bit, name in enumerate(values)
            )
            self.build(project, fragment=fragment)
            for mask, pixel in ((0, [0.5, 4, 2, 0]), (7, [0.75, 6, -1, 0])):
                bits = {u["name"]: [mask >> u["effect_bit"] & 1] for u in self.reflect(mask)["uniforms"]}
                self.assertEqual(self.pixels(mask, values=bits), [pixel])

    def test_a_value_that_names_something_decides_the_type_in_both_modes(self):
        fragment = HEAD + "const float PI = 3.0;\nvoid main() { c = vec4(K / 4); }"
        wanted = {"int(2.5)": 0, "PI": 0.25, "float(3)": 0.25, "int(PI * 2.0) + 1": 0, "1e1": 0.25}
        for other, value in wanted.items():
            for mode in ("constant", "dynamic"):
                with self.subTest(other=other, mode=mode):
                    project = f'effects.K = {{ bit = 0, values = [1, "{other}"], mode = "{mode}" }}'
                    self.build(project, fragment=fragment)
                    self.assertEqual(self.pixels(), [[value] * 4])

    def test_a_local_does_not_hide_the_dynamic_mask(self):
        fragment = HEAD + "uniform int on;\nvoid main() { int on = 6; c = vec4(A ? 1.0 : 0.0, on, 0.0, 0.0); }"
        self.build('dynamic_mask = "on"\neffects.A = { bit = 0, mode = "dynamic" }', fragment=fragment)
        self.assertEqual(self.pixels(values={"on": [1]}), [[1, 6, 0, 0]])


class Work(ProjectTest):
    def compiles(self, programs):
        self.write({f"{i}.frag": HEAD + f"void main() {{ c = vec4({i}.0); }}" for i in range(programs)})
        tables = "".join(f'[programs.p{i}]\nvertex = "p.vert"\nfragment = "{i % 2}.frag"\n' for i in range(programs))
        self.write({"shadervariants.toml": f'name = "g"\n{tables}', "p.vert": VERTEX})
        return int(self.tool("build", "-o", f"out{programs}").stdout.split(" compiles")[0].split()[-1])

    def test_a_stage_that_programs_share_is_compiled_once(self):
        self.assertLess(self.compiles(2), 2 * self.compiles(1))
        self.assertEqual(self.compiles(6), self.compiles(3))


if __name__ == "__main__":
    unittest.main()
