"""Names that C, C++ or the system also use: each works, or is a compile error that names it."""

import unittest

from drawing import ProjectTest
from harness import SOURCE

MINGW = "x86_64-w64-mingw32-g++-posix"


def fragment(declarations=""):
    return f"#version 330\n{declarations}\nout vec4 c;\nvoid main() {{ c = vec4(1); }}\n"


class Headers(ProjectTest):
    def compile(self, code, *options, compiler="c++", status=0):
        """Returns the compiler's messages."""
        file, standard = ("use.c", "c99") if compiler == "cc" else ("use.cpp", "c++20")
        self.write({file: code + "\n"})
        flags = [f"-std={standard}", "-fsyntax-only", "-Wall", "-Wextra", "-Werror", "-I", SOURCE / "runtime/include"]
        return self.run_command(compiler, *flags, *options, file, status=status).stderr

    def test_an_effect_that_is_a_macro_is_an_error_until_the_game_renames_it(self):
        self.build("effects = { DEBUG = 5, M_PI = 6, EOF = 7 }", fragment=fragment())
        code = '#include <cmath>\n#include <cstdio>\n#include "g.hpp"\nusing namespace g;\n'
        errors = self.compile(code, "-DDEBUG", status=1)
        for name in ("DEBUG", "M_PI", "EOF"):
            self.assertIn(f"{name} is both an effect and a macro", errors)
        renames = ["-DSHV_RENAME_M_PI", "-DSHV_RENAME_EOF"]
        self.compile(
            code + "static_assert(DEBUG == 32 && M_PI_ == 64 && EOF_ == 128 && M_PI < 4 && EOF < 0);", *renames
        )

    def test_so_is_a_programs_own_effect(self):
        program = '[programs.p]\nvertex = "p.vert"\nfragment = "p.frag"\neffects.OPAQUE = 1\n'
        self.build(program + program.replace("s.p]", "s.q]").replace("= 1", "= 2"), fragment=fragment())
        self.assertIn("OPAQUE is both", self.compile('#define OPAQUE 2\n#include "g.hpp"', status=1))

    def test_a_name_that_two_would_get_is_given_to_neither(self):
        declarations = "struct L { float color, power; }; uniform L sun; uniform float sun_color, new, new_;"
        self.build("effects = { N = { bit = 0, values = [1, 2] }, N_2 = 1 }", fragment=fragment(declarations))
        for name in ("g_uniform_sun_color", "g_N_2"):
            self.assertIn(name, self.compile(f'#include "g.h"\nint n = sizeof({name});', compiler="cc", status=1))
        self.compile('#include "g.h"\nint n = sizeof(g_uniform_sun_power) + g_N_1;', compiler="cc")
        self.assertIn("new_", self.compile('#include "g.hpp"\nauto handle = g::uniforms::new_;', status=1))

    def test_other_names_leave_the_macros_as_they_were(self):
        declarations = (
            "struct S { float M_PI, min; };\nuniform S DEBUG, s[2];\nuniform float max;\nuniform ERROR { int i; };"
        )
        self.build('[programs.small]\nvertex = "p.vert"\nfragment = "p.frag"', fragment=fragment(declarations))
        macros = "#define DEBUG 3\n#define ERROR 0\n#define small char\n#define min(a, b) a\n#define max(a, b) b\n"
        code = f'#include <cmath>\n#include <shv/shv.hpp>\n{macros}#include "g.hpp"\n'
        self.compile(code + "static_assert(DEBUG == 3 && max(1, 2) == 2 && g::uniforms::max && g::uniforms::s[1].min);")
        self.assertIn("DEBUG", self.compile(code + "auto handle = g::uniforms::DEBUG;", status=1))

    def test_near_and_far_work_after_windows_h(self):
        declarations = "struct Range { float near, far; };\nuniform Range range;\nuniform float near, far;"
        self.build("", fragment=fragment(declarations))
        use = """#include "g.hpp"
void set(const shv::Values& values) {
    values.set(g::uniforms::near, 0.1f);
    values.set(g::uniforms::far, 100.f);
    values.set(g::uniforms::range.far, 100.f);
}
static_assert(g::uniforms::near.index != g::uniforms::far.index);
"""
        self.compile("#define near\n#define far\n" + use)
        self.compile(f"#include <windows.h>\n{use}#include <mmsystem.h>\nchar FAR* text;", compiler=MINGW)

    def test_a_project_may_be_named_like_a_c_function(self):
        for name in ("clock", "time", "log"):
            project = f'name = "{name}"\n[programs.p]\nvertex = "p.vert"\n'
            self.write({"shadervariants.toml": project, "p.vert": "void main() {}"})
            self.tool("build")
            code = f'#include "{name}.hpp"\n#include <cmath>\n#include "{name}.h"\n'
            self.compile(
                code + f"static_assert({name}_::programs::p);\nauto bytes = {name}_pack();\nauto now = clock();"
            )

    def test_a_c_name_does_not_replace_a_macro(self):
        self.build("effects.ON = 0", fragment=fragment())
        self.assertIn(
            "g_ON is already a macro", self.compile('#include "g.h"', "-Dg_ON=7", "-w", compiler="cc", status=1)
        )


class Masks(ProjectTest):
    def test_those_in_diagnostics_can_be_read_back(self):
        project = 'effects.TINT = { bit = 0, values = ["vec3(1)", "true ? vec3(1, 0, 0) : v"] }\neffects.A = 1'
        shader = "#version 330\n%s\nout vec4 c;\nvoid main() {\n#ifdef A\nc.rgb = TINT;\n#endif\n}"
        (error,) = self.build(project, fragment=shader % "", status=1)
        self.build(project, fragment=shader % "uniform vec3 v;")
        self.assertIn("vec3(1, 0, 0) : v", self.expand(error["example"]))
        self.write({"played.txt": f"p: {error['example']}\n{error['example']}\n"})
        self.tool("export", "g.shvpack", "--to", "glsl", "-o", "out", "--masks", "played.txt")


if __name__ == "__main__":
    unittest.main()
