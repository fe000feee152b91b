"""A program in the making: the means by which features.py writes its text and notes what it must be fed.

Each stage adds up terms in a vec4 called `total`. The vertex stage hands its sum to the fragment stage, which draws the
whole. Every input has random values and every term a random weight, so one that is lost or mixed up changes the pixels.
Values are multiples of 1/32, which even 16-bit floats hold exactly.
"""

import itertools
import re
from collections import Counter
from dataclasses import dataclass, field

STAGES = VERTEX, FRAGMENT = "vertex", "fragment"
# The project's limits, which no variant passes.
LIMITS = {"attributes": 16, "samplers": 16, "combined_samplers": 16, "varyings": 15}
AS_VEC4 = {
    "float": "vec4({0})",
    "int": "vec4(float({0}))",
    "bool": "vec4({0} ? 1.0 : 0.25)",
    "vec2": "{0}.xyyx",
    "vec3": "{0}.xyzx",
    "vec4": "{0}",
    "ivec2": "vec4({0}.xyyx)",
    "mat2": "({0} * vec2(1.0, 0.5)).xyxy",
    "mat3": "({0} * vec3(1.0, 0.5, -0.5)).xyzx",
    "mat4": "({0} * vec4(1.0, 0.5, -0.5, 0.25))",
}


def columns(kind):
    return int(kind[3]) if kind.startswith("mat") else 1


def rows(kind):
    return int(kind[-1]) if kind[-1].isdigit() else 1


def as_vec4(kind, name, size=0):
    """An expression that reads all of a variable, or of an array of that size."""
    if not size:
        return AS_VEC4[kind].format(name)
    return "(" + " + ".join(f"{as_vec4(kind, f'{name}[{i}]')} * {(i + 1) / 4}" for i in range(size)) + ")"


def brackets(size):
    return f"[{size}]" if size else ""


@dataclass(frozen=True)
class Effect:
    name: str
    bit: int
    mode: str = "define"
    values: tuple = ()  # as in the project file; without them it is on or off

    def index(self, mask):
        return mask >> self.bit & (3 if len(self.values) > 2 else 1)

    def definition(self, mask):
        """The line that stands for the effect in the source."""
        index = self.index(mask)
        if self.mode == "define":
            value = self.values[index] if self.values else index
            return f"#define {self.name} {value}\n" if value else ""
        if not self.values:
            return f"#define {self.name} {'true' if index else 'false'}\n"
        # A dynamic effect can only be one expression of one type, and a constant one must draw the same.
        kind = "int" if all(isinstance(value, int) for value in self.values) else "float"
        return f"#define {self.name} {kind}({self.values[index]})\n"


@dataclass(frozen=True)
class When:
    """A condition, as the preprocessor reads it and as a set."""

    test: str
    masks: frozenset

    def __and__(self, other):
        return When(" && ".join(filter(None, (self.test, other.test))), self.masks & other.masks)

    def guard(self, text):
        return f"#if {self.test}\n{text}\n#endif" if self.test else text


@dataclass
class Input:
    role: str  # attribute, uniform, sampler or block
    name: str
    values: list
    when: When
    type: str = ""
    number: int | None = None  # the location or binding that the shader or the project file gives it


@dataclass
class Stage:
    directives: list = field(default_factory=list)
    declarations: list = field(default_factory=list)
    statements: list = field(default_factory=list)


class Sample:
    def __init__(self, seed, version, targets, effects, random):
        self.seed, self.version, self.targets, self.effects, self.random = seed, version, targets, effects, random
        choices = ([index << effect.bit for index in range(len(effect.values) or 2)] for effect in effects)
        self.always = When("", frozenset(map(sum, itertools.product(*choices))))
        self.masks = sorted(random.sample(sorted(self.always.masks), 2))
        self.stages = {stage: Stage() for stage in STAGES}
        self.settings = {"limits": LIMITS}
        self.inputs = []
        self.outputs = []  # name, location, when
        self.uncalled = []  # a function's name, and the masks in which nothing calls it
        self.shows_precision = False  # whether a 16-bit sampler or int would change the pixels
        self.is_mediump = False  # whether the fragment stage says so for `float`
        self.says_old_words = False
        self.usage = Counter()  # by limit and mask
        self.reserved = Counter()
        self.count = 0
        self.free_names = version.free_names.split()
        self.free_functions = version.free_functions.split()

    def all_have(self, desktop, es=None):
        return all(version.at_least(desktop, es) for version in (self.version, *self.targets))

    def has_target(self, name):
        return any(target.name == name for target in self.targets or [self.version])

    def chance(self, probability):
        return self.random.random() < probability

    def pick(self, *choices):
        return self.random.choice(choices)

    def name(self, stem, free_names=None):
        """A new name, which now and then is one that another version reserves."""
        free_names = self.free_names if free_names is None else free_names
        if free_names and self.chance(0.12):
            return free_names.pop(self.random.randrange(len(free_names)))
        self.count += 1
        return f"{stem}{self.count}"

    def function_name(self, stem):
        return self.name(stem, self.free_functions if self.chance(0.7) else self.free_names)

    def numbers(self, count):
        return [self.random.randrange(1, 32, 2) / 32 for _ in range(count)]

    def literal(self, kind):
        suffix = "f" if self.version.name != "100" and self.chance(0.2) else ""
        return f"{kind}({', '.join(f'{number}{suffix}' for number in self.numbers(columns(kind) * rows(kind)))})"

    def precision(self, *choices):
        """One of these qualifiers with its space, where the source may have one."""
        return "" if self.version.name == "120" else f"{self.pick(*choices)} ".lstrip()

    def shared_precision(self):
        """For what both stages declare, since their defaults may differ."""
        if self.version.name == "120" and self.is_mediump:
            return "\n#ifdef GL_ES\nhighp\n#endif\n"
        return self.precision("highp") if self.version.is_es or self.is_mediump else ""

    def is_old(self):
        return self.version.is_legacy or (self.says_old_words and self.chance(0.5))

    def storage(self, stage, direction):
        if not self.is_old():
            return direction
        return "attribute" if (stage, direction) == (VERTEX, "in") else "varying"

    def test(self):
        effect = self.random.choice([effect for effect in self.effects if effect.mode == "define"])
        masks = frozenset(mask for mask in self.always.masks if effect.index(mask))
        return When(f"defined({effect.name})", masks)

    def opposite(self, when):
        return When(f"!({when.test})", self.always.masks - when.masks)

    def condition(self):
        one, other = self.test(), self.opposite(self.test())
        both = one & other
        return self.pick(self.always, self.always, self.always, one, one, other, both if both.masks else one)

    def take(self, limit, amount, when):
        """Counts something against a limit, if every variant has room for it."""
        if any(self.usage[limit, mask] + amount > LIMITS[limit] for mask in when.masks):
            return False
        self.usage.update({(limit, mask): amount for mask in when.masks})
        return True

    def reserve(self, limit, amount):
        """The first of some numbers to give by hand, or None. They count from 0 so that the rest stay in one piece."""
        if not self.take(limit, amount, self.always):
            return None
        self.reserved[limit] += amount
        return self.reserved[limit] - amount

    def declare(self, stage, text, when=None):
        self.stages[stage].declarations.append((when or self.always).guard(text))

    def run(self, stage, statement, when=None):
        self.stages[stage].statements.append((when or self.always).guard(f"    {statement}"))

    def add(self, stage, term, when=None):
        self.run(stage, f"total += {term} * {self.random.randrange(2, 9) / 4};", when)

    def feed_uniform(self, name, kind, when, size=0):
        count = columns(kind) * rows(kind) * max(size, 1)
        is_real = kind.startswith(("float", "vec", "mat"))
        values = self.numbers(count) if is_real else [self.random.randrange(1, 4) for _ in range(count)]
        self.inputs.append(Input("uniform", name, values, when, kind))

    def feed_sampler(self, name, kind, when, size=0, number=None):
        """A texture is 2x2 like the picture, so `uv` is always the middle of a texel."""
        shape = {"sampler2D": (2, 16, "rgba"), "samplerCube": (1, 4, "cube"), "sampler2DShadow": (2, 4, "shadow")}[kind]
        textures = [(shape[0], self.numbers(shape[1]), shape[2]) for _ in range(max(size, 1))]
        self.inputs.append(Input("sampler", name, textures, when, number=number))

    def look_up(self, stage, kind, sampler):
        old = self.is_old()
        if kind == "sampler2DShadow":
            return f"vec4(shadow2D({sampler}, vec3(uv, 0.5)).r)" if old else f"vec4(texture({sampler}, vec3(uv, 0.5)))"
        function = f"texture{kind.removeprefix('sampler')}" if old else "texture"
        place = "vec3(1.0, 0.25, 0.5)" if kind == "samplerCube" else "vec2(0.25, 0.75)" if stage == VERTEX else "uv"
        # glslang 12 wrongly wants an extension for this in 120.
        if stage == VERTEX and not self.has_target("120"):
            return f"{function}Lod({sampler}, {place}, 0.0)"
        if kind == "sampler2D" and stage == FRAGMENT and self.chance(0.2):
            return f"{function}Proj({sampler}, vec3(uv * 2.0, 2.0))"
        return f"{function}({sampler}, {place})"

    def text(self, name):
        stage = self.stages[name]
        lines = [f"#version {self.version.name}", *stage.directives, *stage.declarations]
        return "\n".join([*lines, "void main() {", *stage.statements, "}\n"])

    def source(self, stage, mask):
        """One variant, with its effects put in as plain text."""
        definitions = "".join(effect.definition(mask) for effect in self.effects)
        first, rest = self.text(stage).split("\n", 1)
        # Drivers differ in the offsets of a block without a layout, so the tool promises those of std140.
        return f"{first}\n{definitions}" + re.sub(r"(?m)^(?=uniform Block)", "layout(std140) ", rest)
