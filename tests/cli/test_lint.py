import json
import unittest

from drawing import ProjectTest
from fixes import apply_fixes

HEAD = """#version 330
uniform sampler2D map, shadow_map;
uniform bool lit;
out vec4 c;
float counter = 0.0;
float next() { return counter += 1.0; }
void swap(inout vec4 v) { v = v.wzyx; }
#define HALF 0.5
vec4 f(float a, float b, vec3 v, vec4 p, int i, ivec2 n) {
    float r = 0.0;
"""
TAIL = """
    return vec4(v, r) + a;
}
void main() {
    vec2 at = floor(gl_FragCoord.xy) * 0.25 - 1.0;
    c = f(at.x, at.y, vec3(at, 0.75), vec4(at.yx + 1.06, 1.7, 2.3), int(at.x * 4.0), ivec2(at * 4.0));
}"""

REWRITTEN = {
    "v = v / length(v);": "normalize(v)",
    "v /= sqrt(dot(v, v));": "v = normalize(v)",
    "v = inversesqrt(v.x * v.x + v.y * v.y + v.z * v.z) * v;": "normalize(v)",
    "v = (v + a) * (1.0 / length(v + a));": "normalize(v + a)",
    "r = min(max(a, -0.5), 0.25);": "clamp(a, -0.5, 0.25)",
    "v = max(vec3(0.0), min(v, vec3(0.5)));": "clamp(v, vec3(0.0), vec3(0.5))",
    "r = a < 0.0 ? 0.0 : (a > 0.5 ? 0.5 : a);": "clamp(a, 0.0, 0.5)",
    "if (a > 0.5) { a = 0.5; }\n    else if (a < 0.0) a = 0.0;": "a = clamp(a, 0.0, 0.5);",
    "r = 2.0 * (a < b ? a : b);": "min(a, b)",
    "r = float(i >= 1 ? i : 1);": "max(i, 1)",
    "if (a < b) a = b;": "a = max(a, b);",
    "if (a > b) r = b; else r = a;": "r = min(a, b);",
    "v = v * (1.0 - a) + p.xyz * a;": "mix(v, p.xyz, a)",
    "r = (b - a) * p.x + a;": "mix(a, b, p.x)",
    "r = v.x * p.z + p.x * v.y;": "dot(v.xy, p.zx)",
    "r = v.x * p.x + v.y * p.y + v.z * p.z;": "dot(v, p.xyz)",
    "r = 0.3 * v.r + v.g * 0.6 + v.b * 0.1;": "dot(v, vec3(0.3, 0.6, 0.1))",
    "r = a >= b ? 1.0 : 0.0;": "step(b, a)",
    "r = a < b ? 0.0 : 1.0;": "step(b, a)",
    "r = 3.0 * float(a > b);": "(1.0 - step(a, b))",
    "if (a <= 0.0) r = 0.0; else r = 1.0;": "r = (1.0 - step(a, 0.0));",
    "v = texture(map, p.xy / p.w).rgb;": "textureProj(map, p)",
    "v = texture(map, p.st / p.p, 0.0).rgb;": "textureProj(map, p.xyz, 0.0)",
    "vec3 q = p.xyz / p.w; v = texture(map, q.xy).rgb;": "textureProj(map, p)",
    "if (length(v) < 1.1) r = 2.0;": "dot(v, v) < 1.1 * 1.1",
    "if (a + b >= distance(p, p.y - p)) r = 2.0;": "(a + b) * abs(a + b) >= dot(p - (p.y - p), p - (p.y - p))",
    "if (sqrt(p.x) > length(v)) r = 2.0;": "p.x > dot(v, v)",
}

LEFT_ALONE = (
    "v = v / length(p);",
    "r = min(max(a, 1.0), 0.0);",
    "r = next() < b ? next() : b;",
    "r = a++ < b ? a++ : b;",
    "r = a < b ? i : b;",
    "r = float(n.x * n.x + n.y * n.y);",
    "r = v.x * p.x + v.x * p.y;",
    "v = v * (1.0 - a) + p.xyz * b;",
    "r = a * (1.0 - HALF) + b * HALF;",
    "r = float(i > 1 ? 1 : 0);",
    "r = length(v) * 2.0;",
    "v = texture(map, p.xy / a).rgb;",
    "vec3 q = p.xyz / p.w; q = q * 0.5 + 0.5; v = texture(map, q.xy).rgb;",
    "vec3 q = p.xyz / p.w; swap(p); v = texture(map, q.xy).rgb;",
    "if (texture(map, v.xy).r < a) r = 1.0;",
    "float d = texture(shadow_map, p.xy).r; if (p.z > d) r = d;",
    "if (a < b) a = b; else r = 1.0;",
    "if (a < b) a = b;\n#ifdef A\nelse r = 1.0;\n#endif",
    "r = a < b ? a :\n#ifdef A\n2.0 *\n#endif\nb;",
    "{ float min = 1.0; r = a < min ? a : min; }",
    "v = v / length(v);  // NOLINT",
    "if (a < b)\n a = b;  /* nolint(mix, max) */",
)


class Lint(ProjectTest):
    def lint(self, code):
        self.build("effects.A = 0", fragment=HEAD + code + TAIL)
        return json.loads(self.tool("lint", "--errfmt", "json").stdout)

    def test_each_rewrite_is_valid_and_draws_the_same(self):
        values = {"map": (4, [i / 7 for i in range(64)])}
        for code, replacement in REWRITTEN.items():
            with self.subTest(code):
                findings = self.lint(code)
                self.assertEqual([finding["fix"]["text"] for finding in findings], [replacement])
                before = self.pixels(values=values, size=8)
                apply_fixes(findings, self.folder)
                self.tool("build")
                self.assert_close(self.pixels(values=values, size=8), before)

    def test_look_alikes_are_left_alone(self):
        for code in LEFT_ALONE:
            with self.subTest(code):
                self.assertEqual(self.lint(code), [])
        self.assertEqual(len(self.lint("v = v / length(v);  // nolint(mix)")), 1)

    def test_advice_that_needs_more_than_a_rewrite(self):
        (shadow,) = self.lint("float d = texture(shadow_map, p.xy).r; if (p.z - 0.01 > d) r = 2.0;")
        self.assertIn("texture(shadow_map, vec3(p.xy, p.z - 0.01))", shadow["message"])
        (branch,) = self.lint("if (!lit) r = 2.0; a = lit ? a : 3.0;")
        self.assertIn('lit = { bit = 1, mode = "constant" }', branch["message"])
        (bounds,) = self.lint("r = min(max(a, b), p.x);")
        self.assertIn("as long as b is never above p.x", bounds["message"])

    def test_findings_fail_only_with_werror_and_errors_come_first(self):
        self.lint("v = v / length(v);")
        self.assertRegex(self.tool("lint").stderr, r"^p.frag:11:5: warning: .*; write: normalize\(v\) \[normalize\]\n")
        self.tool("lint", "-Werror", status=1)
        self.write({"p.frag": "wrong"})
        self.assertIn("error", self.tool("lint", status=1).stderr)


if __name__ == "__main__":
    unittest.main()
