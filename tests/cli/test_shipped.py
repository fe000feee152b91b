"""A short run of tests/shipped/compare.py, and a fault for each of its judges to find."""

import copy
import re
import sys
import unittest
from random import Random

from harness import SOURCE, TOOL, FolderTest

sys.path.insert(0, str(SOURCE / "tests/shipped"))
import features
from generator import assemble
from judges import judge, judge_variants
from sample import FRAGMENT, Effect, Sample
from versions import VERSIONS


def with_depths(seed):
    targets = [VERSIONS[name] for name in ("100", "300 es", "310 es", "330 core")]
    sample = Sample(seed, VERSIONS["300 es"], targets, [Effect("A", 0)], Random(seed))
    return assemble(sample, [features.depth_arithmetic, features.uniforms])


def plain_sample():
    """One whose only output depends on a depth texture in every variant."""
    for sample in map(with_depths, range(1000)):
        if sample.shows_precision and sample.inputs[1].when == sample.always and len(sample.outputs) == 1:
            return sample
    raise AssertionError("the generator has no such sample")


def in_text(pattern, replacement):
    def spoil(variant):
        variant.texts = {stage: re.sub(pattern, replacement, text) for stage, text in variant.texts.items()}

    return spoil


def in_uniforms(key, amount):
    def spoil(variant):
        for record in variant.interface["uniforms"]:
            if key in record:
                record[key] += amount

    return spoil


# The target, what is done to its variant, and how the only difference starts.
FAULTS = (
    ("330 core", in_text(r"carried = total", "carried = total + 0.01"), "softpipe: other pixels"),
    ("330 core", in_text(r"carried = total", "carried = nothing"), "softpipe: 0:"),
    ("330 core", in_text(r"\Z", "\n#ifndef GL_ARB_shading_language_420pack\n#error\n#endif\n"), "softpipe without"),
    ("330 core", in_text(r"\bout vec2 uv", "varying vec2 uv"), "text: it says 'varying'"),
    ("300 es", in_text(r"highp sampler2D", "lowp sampler2D"), "llvmpipe: other pixels"),
    ("300 es", in_text(r"\bcarried\b", "webgl_carried"), "WebGL: "),
    ("100", in_text(r"carried = total;", "carried = total; while (total.x < 0.0) total.x += 1.0;"), "WebGL: "),
    ("310 es", in_uniforms("location", 1), "softpipe: (uniform|sampler) .* reflected at"),
    ("310 es", in_uniforms("unit", 1), "softpipe: other pixels"),
    ("100", in_uniforms("unit", 16), "reflection: .* past the limit"),
)


class Shipped(FolderTest):
    def test_generated_programs_show_no_difference(self):
        self.run_command(sys.executable, "-B", SOURCE / "tests/shipped/compare.py", TOOL, "0", "60")

    def test_each_judge_finds_a_fault(self):
        sample, invalid = plain_sample(), plain_sample()
        invalid.run(FRAGMENT, "nothing();")
        differences, variants = judge(TOOL, self.folder, {"good": sample, "invalid": invalid})
        self.assertEqual({d.program for d in differences}, {"invalid"})
        self.assertIn("the tool refuses it", {d.judge for d in differences})

        spoiled = []
        for index, (target, spoil, _) in enumerate(FAULTS):
            variant = copy.deepcopy(next(v for v in variants if (v.target, v.mask) == (target, sample.masks[-1])))
            variant.program = f"spoiled{index}"
            spoil(variant)
            spoiled.append(variant)
        differences = judge_variants({variant.program: sample for variant in spoiled}, spoiled)
        for variant, (_, _, expected) in zip(spoiled, FAULTS):
            with self.subTest(variant.program):
                (found,) = [d for d in differences if d.program == variant.program]
                self.assertRegex(f"{found.judge}: {found.said}", "^" + expected)


if __name__ == "__main__":
    unittest.main()
