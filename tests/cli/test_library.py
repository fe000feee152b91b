"""Every function of the GLSL library, on Mesa in each version, against the same arithmetic in Python."""

import math
import operator
import re
import statistics
import unittest

from drawing import ProjectTest
from harness import SOURCE

VERSIONS = ("120", "330", "100", "300 es")
SIZE = 16
CELLS = [(x, y) for y in range(SIZE) for x in range(SIZE)]
FILES = sorted((SOURCE / "tool/glsl/library/shv").iterdir())


def fract(x):
    return x - math.floor(x)


def permute(x):
    return (34 * x + 1) * x % 289


def hash_permute(*cell):
    value = 0
    for coordinate in cell:
        value = permute(value + coordinate % 289)
    return value / 289


def hash_uint(x):
    for shift, factor in ((16, 0x85EBCA6B), (13, 0xC2B2AE35)):
        x = (x ^ x >> shift) * factor % 2**32
    return x ^ x >> 16


def hash_mediump(x, y):
    total = 0
    for prime in (43, 41, 37):
        mixed = x * (x + 3) + y
        mixed = mixed * (mixed + 1) + x
        total += (mixed * (mixed + 2) + y) % prime / prime
    return fract(total)


def noise(x, y, corner):
    def ease(t):
        return 6 * t**5 - 15 * t**4 + 10 * t**3

    u, v = ease(fract(x)), ease(fract(y))
    return sum(
        (u if i else 1 - u)
        * (v if j else 1 - v)
        * corner(hash_permute(math.floor(x) + i, math.floor(y) + j), fract(x) - i, fract(y) - j)
        for i in (0, 1)
        for j in (0, 1)
    )


def slope(turn, x, y):
    return math.sqrt(2) * (math.cos(math.tau * turn) * x + math.sin(math.tau * turn) * y)


def bayer(x, y):
    return ((0, 8, 2, 10), (12, 4, 14, 6), (3, 11, 1, 9), (15, 7, 13, 5))[y % 4][x % 4] / 16 + 1 / 32


class Library(ProjectTest):
    def evaluate(self, version, expression, declarations="", precision="highp", status=0, values=()):
        """The expression, as a vec4, for each `cell`."""
        old = version in ("120", "100")
        includes = "".join(f"#include <shv/{file.name}>\n" for file in FILES)
        vertex = f"#version {version}\n{includes}{'attribute' if old else 'in'} vec2 at;\n"
        fragment = f"#version {version}\n{includes}{'' if version == '120' else f'precision {precision} float;'}\n"
        fragment += "#define c gl_FragColor\n" if old else "out vec4 c;\n"
        fragment += f"{declarations}\nvoid main() {{ vec2 cell = floor(gl_FragCoord.xy); c = vec4({expression}); }}"
        found = self.build(
            "", vertex=vertex + "void main() { gl_Position = vec4(at, 0.0, 1.0); }", fragment=fragment, status=status
        )
        if status:
            return found[0]["message"]
        self.assertEqual(found, [])
        return self.pixels(values=values, size=SIZE)

    def check(self, expression, reference, tolerance=1e-5, versions=VERSIONS, **options):
        for version in versions:
            with self.subTest(version=version, expression=expression):
                self.assert_close(
                    self.evaluate(version, expression, **options), [reference(*cell) for cell in CELLS], tolerance
                )

    def check_hash(self, expression, reference, tolerance, **options):
        """0.999 is near 0.001, and the values should be spread evenly."""
        for version in options.pop("versions", VERSIONS):
            got = [pixel[0] for pixel in self.evaluate(version, expression, **options)]
            apart = [abs(a - reference(*cell)) for a, cell in zip(got, CELLS)]
            self.assertLess(max(min(d, 1 - d) for d in apart), tolerance, (version, expression))
            self.assertTrue(all(0 <= value < 1 for value in got))
            self.assertAlmostEqual(statistics.mean(got), 0.5, delta=0.06)
            self.assertAlmostEqual(statistics.stdev(got), 12**-0.5, delta=0.03)

    def test_comparisons(self):
        for name, test in (
            ("eq", operator.eq),
            ("neq", operator.ne),
            ("gt", operator.gt),
            ("lt", operator.lt),
            ("ge", operator.ge),
            ("le", operator.le),
        ):
            self.check(
                "F(cell.x, cell.y) + 2.0 * F(cell, cell.yx).y,"
                "F(cell.xxx, cell.xyx).y + 2.0 * F(cell.xyxy, cell.yyyx).w,"
                "F(cell, 3.0).x + 2.0 * F(cell.xxy, 3.0).z, F(cell.xxxy, 4.0).w".replace("F", f"when_{name}"),
                lambda x, y, f=test: [f(x, y) + 2 * f(y, x), f(x, y) + 2 * f(y, x), f(x, 3) + 2 * f(y, 3), f(y, 4)],
            )
        self.check(
            "when_eq(odd.x, 1.0), when_eq(odd.y, odd.y), when_neq(odd, 1.0)",
            lambda x, y: [0, 1, 1, 1],
            declarations="uniform vec2 odd;",
            values={"odd": [math.nan, math.inf]},
        )

    def test_logic(self):
        for name, test in (("and", operator.and_), ("or", operator.or_), ("xor", operator.xor)):
            self.check(
                "F(B.x, B.y), F(B, B.yx).x, F(B.xxx, B.xxy).z, F(B.xxxx, B.xxxy).w".replace("F", f"when_{name}"),
                lambda x, y, f=test: [f(x % 2, y % 2)] * 4,
                declarations="#define B mod(cell, 2.0)",
            )
        self.check(
            "when_not(B.x), when_not(B).y, when_not(B.xxy).z, when_not(B.yyyx).w",
            lambda x, y: [1 - x % 2, 1 - y % 2, 1 - y % 2, 1 - x % 2],
            declarations="#define B mod(cell, 2.0)",
        )

    def test_exact_hashes(self):
        self.check(
            "hash_permute(cell * 97.0 - 500.0), hash_permute(vec3(cell, -7.0)), permute(cell * 38.0)",
            lambda x, y: [
                hash_permute(x * 97 - 500, y * 97 - 500),
                hash_permute(x, y, -7),
                permute(x * 38),
                permute(y * 38),
            ],
        )
        self.check(
            "wrap289(-cell.x), wrap289(cell.xyx * 289.0).y, permute(cell.xxy).z, weyl(cell.x + 1.0)",
            lambda x, y: [-x % 289, 0, permute(y), fract((x + 1) * (5**0.5 - 1) / 2)],
        )
        self.assertEqual(len({permute(x) for x in range(289)}), 289)
        self.check_hash(
            "hash_integer(ivec2(cell) - 8)",
            lambda x, y: hash_uint((hash_uint((x - 8 + 0x9E3779B9) % 2**32) + y - 8) % 2**32) / 2**32,
            1e-6,
            versions=("330", "300 es"),
        )

    def test_rounded_hashes(self):
        self.check_hash(
            "hash_sine(cell / 64.0)", lambda x, y: fract(math.sin((17.137 * x + 61.913 * y) / 64) * 24691.357), 0.06
        )
        self.check_hash(
            "hash_weyl(cell)",
            lambda x, y: fract((fract(x * 0.7548776662 + 0.5) + 1) * (fract(y * 0.569840291 + 0.5) + 1) * 251),
            0.002,
        )
        self.check_hash("dither_weyl(gl_FragCoord.xy)", lambda x, y: fract(x * 0.7548776662 + y * 0.569840291), 1e-4)
        self.check_hash(
            "hash_mediump(cell * 131.0)", lambda x, y: hash_mediump(x * 131, y * 131), 0.01, precision="mediump"
        )

    def test_noise(self):
        self.check(
            "value_noise(cell * 0.375 - 2.0), gradient_noise(cell * 0.375 - 2.0), 0, 0",
            lambda x, y: [noise(x * 0.375 - 2, y * 0.375 - 2, corner) for corner in (lambda value, *_: value, slope)],
            1e-4,
        )

    def test_dither_colour_and_distance(self):
        self.check(
            "dither_ordered(gl_FragCoord.xy), dither_ray_start(vec3(1.0), vec3(0.0, 2.0, 4.0), gl_FragCoord.xy)",
            lambda x, y: [bayer(x, y), 1, 1 + 2 * bayer(x, y), 1 + 4 * bayer(x, y)],
        )
        self.check(
            "luminance(cell.xxx), luma(cell.xxx), luminance(vec3(cell, 0.0)), luma(vec3(0.0, cell))",
            lambda x, y: [x, x, 0.2126 * x + 0.7152 * y, 0.587 * x + 0.114 * y],
        )
        self.check(
            "distance_squared(cell.x, cell.y), distance_squared(cell, vec2(1.0)), length_squared(cell.xxy),"
            "distance_squared(cell.xyxy, cell.yxxy)",
            lambda x, y: [(x - y) ** 2, (x - 1) ** 2 + (y - 1) ** 2, 2 * x * x + y * y, 2 * (x - y) ** 2],
        )

    def test_shadows(self):
        depths = [0.25 + 0.125 * ((3 * x + 5 * y) % 4) for x, y in CELLS]

        def reference(x, y):
            def lit(dx, dy):
                return depths[(y + dy) % SIZE * SIZE + (x + dx) % SIZE] >= 0.55 - 0.1

            return [lit(0, 0), sum(lit(dx, dy) for dx in (-1, 0, 1) for dy in (-1, 0, 1)) / 9]

        at = f"map, 2.0 * vec4(gl_FragCoord.xy / {SIZE}.0, 0.55, 1.0), 0.1"
        for name, sampler, kind, versions in (
            ("step", "sampler2D", "depth", VERSIONS),
            ("compare", "sampler2DShadow", "shadow", ("120", "330", "300 es")),
        ):
            self.check(
                f"shadow_{name}({at}), shadow_{name}_pcf({at}, vec2(1.0 / {SIZE}.0)), 0, 0",
                reference,
                versions=versions,
                declarations=f"uniform SHV_HIGHP {sampler} map;",
                values={"map": (SIZE, depths, kind)},
            )

    def test_a_function_that_a_version_lacks_says_what_it_needs(self):
        self.assertIn("needs_version_130_or_300_es", self.evaluate("120", "hash_integer(ivec2(cell))", status=1))
        self.assertIn("needs_version_110_or_300_es", self.evaluate("100", "shadow_compare(0, 0, 0)", status=1))
        self.assertIn("it has shv/color.glsl", self.evaluate("120", "0", "#include <shv/colour.glsl>", status=1))

    def test_every_function_is_documented(self):
        code = "".join(re.sub("//.*", "", file.read_text()) for file in FILES)
        names = set(
            re.findall(r"(?:float|vec\d|uint|\bT) ([a-z]\w+)\(", code) + re.findall(r"SHV_\w+\((\w+_\w+),", code)
        )
        page = (SOURCE / "docs/glsl-library.md").read_text()
        self.assertGreater(len(names), 30)
        self.assertEqual([name for name in names if not name.startswith("shv_") and name not in page], [])


if __name__ == "__main__":
    unittest.main()
