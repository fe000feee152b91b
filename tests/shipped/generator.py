"""Makes a small valid program from a seed: a frame that draws the sum of its terms, and a few features inside it."""

from random import Random

from features import FEATURES, effects_in_code
from sample import FRAGMENT, STAGES, VERTEX, Effect, Input, Sample
from versions import VERSIONS

SOURCES = ("100", "120", "300 es", "330 core", "330 core", "410", "430", "450 core")
# Most features need a kind of target, so targets are drawn from all, the modern ones or the desktop ones, or are none.
TARGET_POOLS = (
    *[("100", "120", "300 es", "310 es", "330 core", "410")] * 4,
    *[("300 es", "310 es", "330 core", "410")] * 2,
    ("120", "330 core", "410"),
    (),
)
TRIANGLE = [-1, -1, 3, -1, -1, 3]


def choose_effects(random):
    effects, bit = [], 0
    for index, name in enumerate("ABCD"[: random.randint(2, 4)]):
        mode = "define" if index < 2 else random.choice(("define", "constant", "dynamic"))
        values = [(False, 1, 4)] if mode == "define" else [(1, 2, 5), (0.5, 1.5), (1, 1.5), ("1.0+1.0", "0.5")]
        effects.append(Effect(name, bit, mode, random.choice(values + [()] * 3)))
        bit += random.randint(2, 5)
    return effects


def state_precisions(s):
    stated = s.pick("highp", "highp", "mediump") if s.version.is_es else s.pick("", "", "", "highp", "mediump")
    s.is_mediump = stated == "mediump"
    if stated:
        line = f"precision {stated} float;"
        is_guarded = s.version.name == "120" or s.chance(0.3)
        s.declare(FRAGMENT, f"#ifdef GL_ES\n{line}\n#endif" if is_guarded else line)


def hold_dynamic_bits(s):
    """Has the engine, not the runtime, set the dynamic effects."""
    s.settings["dynamic_mask"] = "flags"
    for stage in STAGES:
        s.declare(stage, f"uniform {s.shared_precision()}int flags;")


def open_frame(s):
    s.says_old_words = s.version.number in (330, 410) and s.chance(0.25)
    state_precisions(s)
    if any(effect.mode == "dynamic" for effect in s.effects) and s.chance(0.4):
        hold_dynamic_bits(s)
    s.take("attributes", 1, s.always)
    s.take("varyings", 2, s.always)
    s.inputs.append(Input("attribute", "at", [TRIANGLE], s.always))
    for stage, direction in zip(STAGES, ("out", "in")):
        s.declare(stage, f"{s.storage(stage, direction)} vec2 uv;\n{s.storage(stage, direction)} vec4 carried;")
    s.run(VERTEX, "vec4 total = vec4(0.0);")
    s.run(FRAGMENT, "vec4 total = carried + uv.xyxy;")


def declare_outputs(s):
    whens = [s.always] + [s.condition() for _ in range(s.pick(0, 0, 0, 1, 2))]
    is_old, has_layout = s.is_old(), s.chance(0.6) or (s.version.is_es and len(whens) > 1)
    if s.version.name == "100" and len(whens) > 1:
        s.stages[FRAGMENT].directives.insert(0, "#extension GL_EXT_draw_buffers : require")
    for location, when in enumerate(whens):
        if is_old:
            name = "gl_FragColor" if len(whens) == 1 and s.chance(0.8) else f"gl_FragData[{location}]"
        else:
            name = s.name("colour")
            s.declare(FRAGMENT, f"{f'layout(location = {location}) ' if has_layout else ''}out vec4 {name};", when)
            if len(whens) > 1 and not has_layout:
                s.settings.setdefault("outputs", {})[name] = location
        s.outputs.append((name, location, when))


def close_frame(s):
    # The position comes last, where unused attributes can push it past the limit.
    s.declare(VERTEX, f"{s.storage(VERTEX, 'in')} vec2 at;")
    s.run(VERTEX, "uv = at * 0.5 + 0.5;\n    carried = total;\n    gl_Position = vec4(at, 0.0, 1.0);")
    declare_outputs(s)
    for name, location, when in s.outputs:
        s.run(FRAGMENT, f"{name} = total{('', '.yzwx', '.wzyx')[location]};", when)
    first = s.outputs[0][0]
    if s.chance(0.2):
        s.run(FRAGMENT, f"if (uv.x < 0.5) return;\n    {first} = -total;")
    if not first.startswith("gl_") and s.chance(0.2):
        s.run(FRAGMENT, f"{{ vec4 {first} = vec4(9.0); total = {first}; }}")


def assemble(sample, features):
    for part in (open_frame, *features, close_frame):
        # With random numbers of its own, a part stays much the same when others are left out.
        sample.random = Random(f"{sample.seed} {part.__name__}")
        part(sample)
    return sample


def features_of(seed):
    random = Random(f"{seed} features")
    return [*random.sample(FEATURES, random.randint(4, 8)), effects_in_code]


def generate(seed, kept=None):
    """`kept` names some of features_of(seed), for a smaller program in the same frame."""
    random = Random(seed)
    pool = random.choice(TARGET_POOLS)
    targets = [VERSIONS[name] for name in sorted(random.sample(pool, min(len(pool), random.randint(2, 3))))]
    sample = Sample(seed, VERSIONS[random.choice(SOURCES)], targets, choose_effects(random), random)
    return assemble(sample, [feature for feature in features_of(seed) if kept is None or feature.__name__ in kept])
