"""What a generated program is made of. Each feature adds to a sample if its source and all its targets allow.

A feature must be valid GLSL with well-defined pixels, and need no more of the tool than docs/targets.md promises.
"""

from sample import AS_VEC4, FRAGMENT, STAGES, VERTEX, Input, as_vec4, brackets, columns, rows

FEATURES = []
REAL_TYPES = ("float", "vec2", "vec3", "vec4", "vec4", "mat2", "mat3", "mat4")


def feature(function):
    FEATURES.append(function)
    return function


def stage_of(s):
    return s.pick(VERTEX, FRAGMENT, FRAGMENT)


def add_attribute(s, kind, when):
    name, layout, number = s.name("port"), "", None
    if s.chance(0.15) and (number := s.reserve("attributes", columns(kind))) is not None:
        if s.version.is_legacy or s.chance(0.3):
            s.settings.setdefault("attributes", {})[name] = number
        else:
            layout = f"layout(location = {number}) in"
    elif not s.take("attributes", columns(kind), when):
        return
    s.declare(VERTEX, f"{layout or s.storage(VERTEX, 'in')} {kind} {name};", when)
    s.inputs.append(
        Input("attribute", name, [s.numbers(rows(kind)) * 3 for _ in range(columns(kind))], when, "", number)
    )
    s.add(VERTEX, as_vec4(kind, name), when)


def add_varying(s, kind, when, size=0, qualifiers=("", "")):
    """Returns its name, if there was room."""
    if not s.take("varyings", columns(kind) * max(size, 1), when):
        return None
    name = s.name("passed")
    for stage, direction, qualifier in zip(STAGES, ("out", "in"), qualifiers):
        storage = direction if qualifier.startswith(("layout", "flat", "smooth")) else s.storage(stage, direction)
        s.declare(stage, f"{qualifier}{storage} {s.precision('', '', 'mediump')}{kind} {name}{brackets(size)};", when)
    for element in [f"{name}[{index}]" for index in range(size)] or [name]:
        s.run(VERTEX, f"{element} = {'3' if kind == 'int' else s.literal(kind)};", when)
    s.add(FRAGMENT, as_vec4(kind, name, size), when)
    return name


def sampler_precision(s, kind):
    if kind == "sampler2DShadow" and s.version.is_es:
        return s.precision("mediump", "highp")
    return s.precision("", "", "", "lowp", "highp")


def add_sampler(s, stage, kind, when, size=0):
    name, number = s.name("map"), None
    if not size and s.chance(0.1) and (number := s.reserve("samplers", 1)) is not None:
        s.settings.setdefault("samplers", {})[name] = number
    elif not s.take("samplers", max(size, 1), when):
        return
    s.declare(stage, f"uniform {sampler_precision(s, kind)}{kind} {name}{brackets(size)};", when)
    s.feed_sampler(name, kind, when, size, number)
    for element in [f"{name}[{index}]" for index in range(size)] or [name]:
        s.add(stage, s.look_up(stage, kind, element), when)


@feature
def uniforms(s):
    stage, kind = stage_of(s), s.pick(*AS_VEC4)
    precision = "" if kind == "bool" else s.precision("", "", "lowp", "mediump", "highp")
    whens = [s.always, s.condition(), s.always][: s.pick(1, 3, 3)]
    declarators = []
    for when in whens:
        name, size = s.name("value"), s.pick(0, 0, 1, 3)
        declarators.append(when.guard(f"{', ' if declarators else ''}{name}{brackets(size)}"))
        s.feed_uniform(name, kind, when, size)
        s.add(stage, as_vec4(kind, name, size), when)
    s.declare(stage, f"uniform {precision}{kind} " + "\n".join(declarators) + ";")


@feature
def uniform_of_both_stages(s):
    name, kind, when = s.name("both"), s.pick("int", "int", "ivec2", "vec3", "mat2"), s.condition()
    s.feed_uniform(name, kind, when)
    for stage in STAGES:
        s.declare(stage, f"uniform {s.shared_precision()}{kind} {name};", when)
        s.add(stage, as_vec4(kind, name), when)


@feature
def uniform_of_two_types(s):
    stage, name, test = stage_of(s), s.name("either"), s.test()
    for when in (test, s.opposite(test)):
        kind, size = s.pick(*REAL_TYPES), s.pick(0, 2, 4)
        s.declare(stage, f"uniform {kind} {name}{brackets(size)};", when)
        s.feed_uniform(name, kind, when, size)
        s.add(stage, as_vec4(kind, name, size), when)


@feature
def initialisers(s):
    if not s.all_have(120):
        return
    for _ in range(s.pick(1, 2)):
        name, kind, size, when = s.name("preset"), s.pick("float", "vec2", "vec4"), s.pick(0, 2, 3), s.condition()
        elements = ", ".join(s.literal(kind) for _ in range(max(size, 1)))
        declarator = s.pick(f"{kind} {name}[]", f"{kind}[] {name}", f"{kind} {name}[{size}]")
        text = f"{declarator} = {kind}[]({elements})" if size else f"{kind} {name} = {elements}"
        for stage in s.pick([VERTEX], [FRAGMENT], STAGES):
            s.declare(stage, f"uniform {text};", when)
            s.add(stage, as_vec4(kind, name, size), when)
        if s.chance(0.3):
            s.feed_uniform(name, kind, when, size)


@feature
def size_that_the_driver_decides(s):
    stage, after = stage_of(s), s.name("after")
    size = s.pick("gl_MaxCombinedTextureImageUnits", "gl_MaxVertexAttribs", "gl_MaxDrawBuffers", "int(0.3 / 0.1)")
    s.declare(stage, f"uniform float sized[{size}];\nuniform float {after};")
    for name, element in (("sized", "sized[0]"), (after, after)):
        s.feed_uniform(name, "float", s.always)
        s.add(stage, as_vec4("float", element))


@feature
def structs(s):
    kind, name, size, stages = s.name("Thing", []), s.name("thing"), s.pick(0, 2), s.pick([VERTEX], [FRAGMENT], STAGES)
    members = [(s.name("part"), s.pick(*REAL_TYPES, "int"), when) for when in (s.condition(), s.always, s.condition())]
    precision = s.shared_precision()
    body = "\n".join(when.guard(f"    {precision}{type} {member};") for member, type, when in members)
    text = f"struct {kind} {{\n{body}\n}}"
    variable = f"{name}{brackets(size)};"
    text = s.pick(f"{text};\nuniform {kind} {variable}", f"uniform {text} {variable}")
    for stage in stages:
        s.declare(stage, text)
    for element in [f"{name}[{index}]" for index in range(size)] or [name]:
        for member, type, when in members:
            s.feed_uniform(f"{element}.{member}", type, when)
            s.add(s.pick(*stages), as_vec4(type, f"{element}.{member}"), when)


@feature
def sampler_in_a_struct(s):
    kind, name, member, when = s.name("Layer", []), s.name("layer"), s.name("map"), s.condition()
    if s.take("samplers", 1, when):
        s.declare(FRAGMENT, f"struct {kind} {{ sampler2D {member}; vec4 tint; }};\nuniform {kind} {name};", when)
        s.feed_sampler(f"{name}.{member}", "sampler2D", when)
        s.feed_uniform(f"{name}.tint", "vec4", when)
        s.add(FRAGMENT, f"{s.look_up(FRAGMENT, 'sampler2D', f'{name}.{member}')} * {name}.tint", when)


def add_block(s):
    block, instance, when = s.name("Block", []), s.pick("", s.name("data")), s.condition()
    members = [(s.name("field"), s.pick(*REAL_TYPES), s.pick(0, 0, 2), w) for w in (s.condition(), s.always)]
    # A block is fed floats throughout, so it can have an int only if that is not read.
    precision = s.shared_precision()
    lines = [w.guard(f"    {precision}{kind} {name}{brackets(size)};") for name, kind, size, w in members]
    lines.insert(s.pick(0, 1, 2), f"    {precision}int {s.name('count')};")
    layout, number = s.pick("", "layout(std140) ", "layout(std140, row_major) "), None
    if s.version.at_least(420) and s.chance(0.6):
        s.reserved["blocks"] += 2
        number = s.reserved["blocks"]
        layout = f"layout(std140, binding = {binding(s, number)}) "
    s.inputs.append(Input("block", block, s.numbers(72), when, number=number))
    for stage in s.pick([VERTEX], [FRAGMENT], STAGES):
        s.declare(stage, f"{layout}uniform {block} {{\n" + "\n".join(lines) + f"\n}} {instance};", when)
        for name, kind, size, member_when in members:
            s.add(stage, as_vec4(kind, f"{instance}.{name}".lstrip("."), size), when & member_when)


@feature
def blocks(s):
    for _ in range(s.pick(1, 2, 3) if s.all_have(330, 300) else 0):
        add_block(s)


def binding(s, number):
    """A number, as an expression where the source may have one."""
    if not s.version.at_least(440):
        return s.pick(f"{number}", f"{number:#x}")
    base = s.name("BASE", [])
    for stage in STAGES:
        s.declare(stage, f"const int {base} = {number + 1};")
    return s.pick(f"({number})", f"{number + 2} - 2", f"{base} - 1")


@feature
def bindings(s):
    if not s.version.at_least(420) or (first := s.reserve("samplers", 2)) is None:
        return
    name, test = s.name("bound"), s.test()
    for number, when in s.pick([(first, s.always)], [(first + 1, test), (first, s.opposite(test))]):
        s.declare(FRAGMENT, f"layout(binding = {binding(s, number)}) uniform sampler2D {name};", when)
        s.feed_sampler(name, "sampler2D", when, number=number)
    s.add(FRAGMENT, s.look_up(FRAGMENT, "sampler2D", name))


@feature
def textures(s):
    for stage in (stage_of(s), FRAGMENT):
        has_shadows = stage == FRAGMENT and s.all_have(120, 300)
        kind = s.pick("sampler2D", "samplerCube", "sampler2DShadow" if has_shadows else "sampler2D")
        add_sampler(s, stage, kind, s.condition(), s.pick(0, 0, 2))


@feature
def depth_arithmetic(s):
    stage, name, when = stage_of(s), s.name("depths"), s.condition()
    if s.is_mediump or not s.take("samplers", 1, when):
        return
    sampler = f"{s.precision('highp') if s.version.is_es else ''}sampler2D"
    s.declare(stage, f"uniform {sampler} {name};", when)
    # Sixteen bits have no number between 0.9995 and 1.
    s.inputs.append(Input("sampler", name, [(2, [0.9997 + x / 10000 for x in s.numbers(16)], "rgba")], when))
    s.shows_precision = True
    if s.chance(0.5):
        s.add(stage, f"(1.0 - {s.look_up(stage, 'sampler2D', name)}) * 4000.0", when)
    else:
        function, term = s.function_name("linear"), s.look_up(stage, "sampler2D", "from")
        s.declare(stage, f"vec4 {function}({sampler} from) {{ return (1.0 - {term}) * 4000.0; }}")
        s.add(stage, f"{function}({name})", when)


@feature
def large_ints(s):
    if s.is_mediump:
        return
    name, when, precision = s.name("base"), s.condition(), s.precision("highp") if s.version.is_es else ""
    s.declare(FRAGMENT, f"uniform {precision}int {name};", when)
    # The sum is past 16 bits with a sign, and within what ES 100 promises for highp.
    s.inputs.append(Input("uniform", name, [s.random.randrange(20000, 30000)], when, "int"))
    s.run(FRAGMENT, f"{{ {precision}int id = {name} + 30000; total += float(id / 1000) / 16.0; }}", when)
    s.shows_precision = True


@feature
def attributes(s):
    for _ in range(s.pick(1, 3)):
        add_attribute(s, s.pick(*REAL_TYPES), s.condition())


@feature
def many_attributes(s):
    for kind in [s.pick("vec4", "vec3", "float", "mat2") for _ in range(s.pick(6, 10, 14))] + ["mat4", "mat3", "vec2"]:
        add_attribute(s, kind, s.pick(s.test(), s.opposite(s.test())))


@feature
def many_samplers(s):
    for size in [0] * s.pick(8, 12, 16) + [3, 2]:
        add_sampler(s, FRAGMENT, "sampler2D", s.pick(s.test(), s.opposite(s.test())), size)


@feature
def many_varyings(s):
    for _ in range(s.pick(6, 12)):
        add_varying(s, s.pick(*REAL_TYPES), s.condition(), s.pick(0, 0, 0, 2))


@feature
def varyings(s):
    kind, qualifier = s.pick(*REAL_TYPES), ""
    if s.version.at_least(410) and s.chance(0.5):
        qualifier = f"layout(location = {s.pick(0, 1, 3)}) "
    elif s.all_have(330, 300) and s.chance(0.5):
        kind, qualifier = s.pick(kind, "int"), "flat "
    elif not s.version.is_legacy:
        qualifier = s.pick("", "smooth ")
    add_varying(s, kind, s.condition(), qualifiers=(qualifier, qualifier))


@feature
def invariant(s):
    when, on_input = s.condition(), not s.version.at_least(430, 300)
    if s.chance(0.7):
        add_varying(s, "vec2", when, qualifiers=("invariant ", "invariant " if on_input else ""))
    elif name := add_varying(s, "vec2", when):
        for stage in STAGES if on_input else [VERTEX]:
            s.declare(stage, f"invariant {name};", when)
    if s.chance(0.3):
        s.declare(VERTEX, "invariant gl_Position;")


@feature
def unused_declarations(s):
    for _ in range(s.pick(1, 2, 3)):
        when, name = s.condition(), s.name("spare")
        kind = s.pick("attribute", "sampler", "uniform", "varying", "input")
        if kind == "attribute":
            names = ", ".join(s.name("spare") for _ in range(s.pick(1, 2, 4)))
            s.declare(VERTEX, f"{s.storage(VERTEX, 'in')} {s.pick('vec4', 'mat4', 'mat4')} {names};", when)
        elif kind == "sampler":
            s.declare(stage_of(s), f"uniform sampler2D {name}{brackets(s.pick(0, 8, 16))};", when)
        elif kind == "uniform":
            s.declare(stage_of(s), f"uniform float {name}{brackets(s.pick(0, 4, 600, 1020))};", when)
        else:
            size = brackets(s.pick(0, 4, 12))
            for stage, direction in [(VERTEX, "out"), (FRAGMENT, "in")][kind == "input" :]:
                s.declare(stage, f"{s.storage(stage, direction)} vec4 {name}{size};", when)


@feature
def uncalled_functions(s):
    stage, inner, outer, sampler = stage_of(s), s.name("inner", []), s.name("outer", []), s.name("map")
    called = s.test()
    is_called = s.chance(0.5) and s.take("samplers", 1, called)
    s.declare(stage, f"uniform sampler2D {sampler};")
    definitions = [
        f"vec4 {inner}() {{ return {s.look_up(stage, 'sampler2D', sampler)}; }}",
        f"vec4 {outer}(float x) {{ return {inner}() * x; }}",
    ]
    s.declare(stage, "\n".join(s.pick(definitions, [f"vec4 {inner}();", *reversed(definitions)])))
    if is_called:
        s.feed_sampler(sampler, "sampler2D", called)
        s.add(stage, f"{outer}(0.5)", called)
    s.uncalled += [(name, s.always.masks - called.masks if is_called else s.always.masks) for name in (inner, outer)]


@feature
def overloads(s):
    stage, name, test = stage_of(s), s.function_name("shape"), s.test()
    for kind in ("float", "vec2", "vec4"):
        body = f"result = {as_vec4(kind, 'x')} * {s.literal('vec4')};"
        s.declare(stage, f"void {name}(in {kind} x, out vec4 result) {{ {body} }}")
    for when, kind in ((test, "float"), (s.opposite(test), s.pick("vec2", "vec4"))):
        s.run(stage, f"{{ vec4 got; {name}({s.literal(kind)}, got); total += got; }}", when)


@feature
def function_called_by_an_initialiser(s):
    if s.all_have(120):
        stage, function, name = stage_of(s), s.function_name("start"), s.name("global")
        s.declare(stage, f"vec4 {function}() {{ return {s.literal('vec4')}; }}\nvec4 {name} = {function}();")
        s.add(stage, name)


@feature
def sampler_name_reused(s):
    if not s.take("samplers", 2, s.always):
        return
    name, other, function = s.name("map"), s.name("sky"), s.function_name("fetch")
    kind, other_kind = s.random.sample(["sampler2D", "samplerCube"], 2)
    s.declare(FRAGMENT, f"uniform {kind} {name};\nuniform {other_kind} {other};")
    s.declare(FRAGMENT, f"vec4 {function}({other_kind} {name}) {{ return {s.look_up(FRAGMENT, other_kind, name)}; }}")
    s.feed_sampler(name, kind, s.always)
    s.feed_sampler(other, other_kind, s.always)
    s.add(FRAGMENT, f"({s.look_up(FRAGMENT, kind, name)} - 0.5 * {function}({other}))")


@feature
def name_reused(s):
    stage, name, when = stage_of(s), s.name("twice"), s.condition()
    s.declare(stage, f"uniform vec4 {name};")
    s.feed_uniform(name, "vec4", s.always)
    inner_scopes = (
        f"{{ vec2 {name} = {name}.yz * 0.5; total += {name}.xyxy; }}",
        f"{{ float other = 0.5, {name} = 0.25; total += other * {name}; }}",
        f"for (int {name} = 0; {name} < 2; {name}++) total.x += float({name});",
        f"{{ struct Local {{ float {name}; }}; Local own = Local(0.5); total += own.{name} * {name}; }}",
    )
    s.run(stage, s.pick(*inner_scopes), when)
    s.add(stage, name)


@feature
def reserved_names(s):
    stage, when = stage_of(s), s.condition()
    if s.free_names:
        name = s.free_names.pop(s.random.randrange(len(s.free_names)))
        s.declare(stage, f"uniform vec4 {s.pick('', s.name('first') + ', ')}{name};", when)
        s.feed_uniform(name, "vec4", when)
        s.add(stage, name, when)
    if s.free_functions:
        name = s.free_functions.pop(s.random.randrange(len(s.free_functions)))
        s.declare(stage, f"float {name}(float x) {{ return x + 0.75; }}")
        s.add(stage, f"{name}(0.625)", when)


@feature
def derivatives(s):
    term = s.pick("vec4(dFdx(uv.x))", "vec4(dFdy(uv.y))", "fwidth(uv).xyxy")
    if s.version.name != "100":
        s.add(FRAGMENT, term, s.condition())
        return
    macro, directives = "GL_OES_standard_derivatives", s.stages[FRAGMENT].directives
    line = f"#extension {macro} : {s.pick('enable', 'require')}"
    if s.chance(0.3):
        directives.insert(0, line)
        s.add(FRAGMENT, term, s.condition())
    else:
        test = s.pick(f"#ifdef {macro}", f"#if defined({macro})")
        directives.insert(0, f"{test}\n{line}\n#endif")
        s.stages[FRAGMENT].statements.append(f"{test}\n    total += {term};\n#else\n    total -= 1.0;\n#endif")


@feature
def fragment_depth(s):
    if s.version.name == "100" and not s.has_target("120"):
        s.stages[FRAGMENT].directives.insert(0, "#extension GL_EXT_frag_depth : enable")
        s.run(FRAGMENT, "gl_FragDepthEXT = 0.5;", s.condition())
    elif s.all_have(120, 300):
        s.run(FRAGMENT, "gl_FragDepth = 0.5;", s.condition())


def effects_in_code(s):
    for effect in s.effects:
        stage, name = stage_of(s), effect.name
        if effect.mode == "define":
            if effect.values:
                s.stages[stage].statements.append(f"#ifdef {name}\n    total.y += float({name}) * 0.5;\n#endif")
            continue
        if not effect.values:
            statement = s.pick(f"if ({name}) total.z += 1.0;", f"total.w += !{name} ? 0.5 : 1.5;")
        elif all(isinstance(value, int) for value in effect.values):
            statement = f"total.x += float({name} * 2) * 0.25;"
        else:
            statement = s.pick(f"total.x += {name} * 2.0;", f"total.y += float({name} / ({name} + {name}));")
        mask = s.settings.get("dynamic_mask")
        s.run(
            stage, f"{{ int {mask} = 0; total += float({mask}); {statement} }}" if mask and s.chance(0.3) else statement
        )
