// Random sequences of calls on two libraries in one context. A plain map says what each program's values are, and GL
// is asked what it really has.
#include <map>
#include <random>

#include "runtime/own_pack.hpp"

namespace shv::testing {
namespace {

using tool::concat;

struct Declared {
    std::string name;
    std::size_t components = 1;
    std::size_t elements = 1;  ///< that every pack has room for
    bool is_int = false;
};

/// More than 64, so that some share a mark.
const std::vector<Declared>& declared() {
    static const std::vector<Declared> all = [] {
        std::vector<Declared> list{{"a"},
                                   {"two", 2},
                                   {"three", 3},
                                   {"four", 4},
                                   {"m2", 4},
                                   {"m3", 9},
                                   {"m4", 16},
                                   {"whole", 1, 1, true},
                                   {"on", 1, 1, true},
                                   {"list", 2, 4},
                                   {"maps", 1, 3, true},
                                   {"map", 1, 1, true},
                                   {"lamp[1].power"},
                                   {"start"},
                                   {"ramp", 1, 4},
                                   {"only_b", 4}};
        for (int i = 0; i < 60; ++i) list.push_back({concat("f", i)});
        return list;
    }();
    return all;
}

/// Editions 1 and 2 add a name that moves every index, and 2 changes the text only where B is on.
OwnPack make_pack(int edition) {
    std::string sum;
    std::string text = edition > 0 ? "uniform float A_new;\n#define NEW A_new\n" : "#define NEW 0.0\n";
    for (int i = 0; i < 60; ++i) {
        tool::append(text, "uniform float f", i, ";\n");
        tool::append(sum, " + f", i);
    }
    tool::append(text, "#define SUM ", sum, "\n#define B_SCALE ", edition == 2 ? 2 : 1, ".0\n", R"(
struct Lamp { float power; };
uniform Lamp lamp[2];
uniform float a;
uniform vec2 two;
uniform vec3 three;
uniform vec4 four;
uniform mat2 m2;
uniform mat3 m3;
uniform mat4 m4;
uniform int whole;
uniform bool on;
uniform sampler2D map, maps[3];
#ifdef A
#define COUNT 2
#else
#define COUNT 4
#endif
uniform vec2 list[COUNT];
#ifdef GL_ES
uniform float start, ramp[4];
#else
uniform float start = 7.0, ramp[4] = float[4](7.0, 7.0, 7.0, 7.0);
#endif
#ifdef B
uniform vec4 only_b;
#endif
void main() {
    float x = NEW SUM + a + start + lamp[1].power + float(whole) + float(on) + (m2 * two).x + (m3 * three).x;
    x += ramp[0] + ramp[1] + ramp[2] + ramp[3];
    for (int i = 0; i < COUNT; ++i) x += list[i].x;
    gl_FragColor = x * m4 * four + texture2D(map, two) + texture2D(maps[0], two) + texture2D(maps[1], two) + texture2D(maps[2], two);
#ifdef B
    gl_FragColor += only_b * B_SCALE;
#endif
    if (D) gl_FragColor.r = 1.0;
})");
    return OwnPack("#version 120\n" + text, "effects = { A = 0, B = 1, D = { bit = 2, mode = \"dynamic\" } }");
}

/// Fails the test at an upload of a single float that changes nothing, or that names its program when it need not.
struct Watcher {
    static inline int uploads = 0;
    static inline int named_uploads = 0;

    static void check(GLuint program, GLint location, GLsizei count, const GLfloat* value) {
        ++uploads;
        for (const char* name : {"a", "f0", "f59"}) {
            if (count != 1 || glGetUniformLocation(program, name) != location) continue;
            EXPECT_NE(in_gl(program, name)[0], *value) << name << " was sent again";
        }
    }

    static void* load(const char* name) {
        const auto plain = [](GLint location, GLsizei count, const GLfloat* value) {
            check(static_cast<GLuint>(gl_integer(GL_CURRENT_PROGRAM)), location, count, value);
            glUniform1fv(location, count, value);
        };
        const auto named = [](GLuint program, GLint location, GLsizei count, const GLfloat* value) {
            ++named_uploads;
            check(program, location, count, value);
            glProgramUniform1fv(program, location, count, value);
        };
        return std::string_view(name) == "glUniform1fv"          ? reinterpret_cast<void*>(+plain)
               : std::string_view(name) == "glProgramUniform1fv" ? reinterpret_cast<void*>(+named)
                                                                 : headless::load_gl_function(name);
    }
};

class Model : public RuntimeTest {
protected:
    struct ProgramModel {
        Library* library;
        Program handle;
        Values held;
        std::map<std::string, std::vector<float>> values{};  ///< by element
        std::vector<Variant> variants{};                     ///< all that were ever handed out
        std::optional<Variant> last_used{};
    };

    std::size_t pick(std::size_t count) { return random_() % count; }

    static std::string element_name(const Declared& uniform, std::size_t element) {
        return uniform.elements == 1 ? uniform.name : concat(uniform.name, '[', element, ']');
    }

    static void expect_element(const ProgramModel& program, const Variant& variant, const Declared& uniform,
                               std::size_t element) {
        const std::string name = element_name(uniform, element);
        const std::vector<float> found = in_gl(variant.gl_name(), name, uniform.components);
        ASSERT_EQ(variant.has(name), !found.empty()) << name;
        if (found.empty()) return;
        const bool has_initializer =
            driver().api != headless::Api::es && (uniform.name == "start" || uniform.name == "ramp");
        std::vector<float> wanted(uniform.components, has_initializer ? 7 : 0);
        if (uniform.name.starts_with("map")) wanted = {uniform.name == "map" ? 0 : static_cast<float>(1 + element)};
        if (const auto set = program.values.find(name); set != program.values.end()) wanted = set->second;
        EXPECT_EQ(found, wanted) << name;
        if (uniform.name.starts_with("map")) {
            EXPECT_EQ(variant.unit(name), static_cast<int>(found[0])) << name;
        }
    }

    void use(ProgramModel& program) {
        const Mask mask = pick(8);
        const int named_before = Watcher::named_uploads;
        const Variant variant = program.library->use(program.handle, mask);
        ASSERT_TRUE(variant) << variant.error();
        EXPECT_EQ(Watcher::named_uploads, named_before);
        EXPECT_EQ(gl_integer(GL_CURRENT_PROGRAM), variant.gl_name());
        for (const Declared& uniform : declared()) {
            for (std::size_t element = 0; element < uniform.elements; ++element)
                expect_element(program, variant, uniform, element);
        }
        program.variants.push_back(variant);
        program.last_used = variant;
    }

    /// Few values, so that many a set repeats what some variant has.
    void set(ProgramModel& program, const Values& values, std::vector<Variant> reached) {
        const Declared& uniform = declared()[pick(4) != 0 ? pick(17) : declared().size() - 1 - pick(12)];
        const std::size_t first = pick(uniform.elements);
        const std::size_t count = 1 + pick(uniform.elements - first);
        std::vector<float> floats;
        for (std::size_t element = first; element < first + count; ++element) {
            std::vector<float> one(uniform.components);
            one[pick(2) * (one.size() - 1)] = static_cast<float>(pick(uniform.name == "on" ? 2 : 3));
            floats.insert(floats.end(), one.begin(), one.end());
            program.values[element_name(uniform, element)] = one;
        }
        const std::string name = element_name(uniform, first);
        const std::vector<int> ints(floats.begin(), floats.end());
        const GLint bound = gl_integer(GL_CURRENT_PROGRAM);
        // A single value takes the inline path, and a range does not.
        const bool is_single = pick(4) != 0 && count == 1;
        if (uniform.is_int) {
            EXPECT_TRUE(is_single ? values.set(name, ints[0]) : values.set(name, ints));
        } else if (is_single && floats.size() == 4) {
            EXPECT_TRUE(values.set(name, std::array{floats[0], floats[1], floats[2], floats[3]}));
        } else {
            EXPECT_TRUE(is_single && floats.size() == 1 ? values.set(name, floats[0]) : values.set(name, floats));
        }
        EXPECT_EQ(gl_integer(GL_CURRENT_PROGRAM), bound);
        std::erase_if(reached, [](const Variant& variant) { return !variant; });
        for (const Variant& variant : reached) expect_element(program, variant, uniform, first + count - 1);
    }

    void step(std::vector<ProgramModel>& programs, const std::vector<OwnPack>& packs, bool is_exclusive) {
        ProgramModel& program = programs[pick(programs.size())];
        std::vector<Variant> reached;
        if (program.last_used) reached.push_back(*program.last_used);
        const std::size_t roll = pick(200);
        if (roll < 50 || program.variants.empty()) {
            use(program);
        } else if (roll < 100) {
            const int before = Watcher::uploads;
            set(program, roll % 2 == 0 ? program.held : program.library->hold(program.handle), {});
            EXPECT_EQ(Watcher::uploads, before);
        } else if (roll < 165) {
            const Variant variant =
                roll < 145 && program.last_used ? *program.last_used : program.variants[pick(program.variants.size())];
            reached.push_back(variant);
            set(program, variant, reached);
        } else if (roll < 180) {
            set(program, program.library->values(program.handle), reached);
        } else if (roll < 186) {
            program.variants.push_back(program.library->find(program.handle, pick(8)));
        } else if (roll < 196) {
            if (!is_exclusive) glUseProgram(program.variants[pick(program.variants.size())].gl_name());
        } else if (roll < 199) {
            ASSERT_TRUE(program.library->reload(packs[pick(packs.size())]));
        } else {
            for (ProgramModel& each : programs) {
                each.library->context_lost();
                each.last_used.reset();
            }
            open_context();
        }
    }

    std::minstd_rand random_;  // NOLINT(cert-*): each run is seeded
};

TEST_F(Model, GlHasTheProgramsValuesWhateverTheOrderOfCalls) {
    const std::vector packs{make_pack(0), make_pack(1), make_pack(2)};
    const char* wanted = std::getenv("SHV_MODEL_SEEDS");  // NOLINT(concurrency-mt-unsafe)
    for (unsigned seed = 1; seed <= tool::parse_number<unsigned>(wanted != nullptr ? wanted : "4").value(); ++seed) {
        random_.seed(seed);
        const bool is_exclusive = seed % 2 == 0;
        const auto on_error = [](std::string_view message) { ADD_FAILURE() << message; };
        const Options options{.on_error = on_error, .exclusive_binding = is_exclusive};
        auto first = Library::create(packs[0], Watcher::load, options);
        auto second =
            Library::create(packs[1], Watcher::load, {.on_error = on_error, .exclusive_binding = seed % 4 == 0});
        std::vector<ProgramModel> programs;
        for (const auto& [library, name] : {std::pair(&*first, "p"), {&*first, "q"}, {&*second, "p"}})
            programs.push_back({library, library->program(name), library->hold(library->program(name))});
        for (int at = 0; at < 1000; ++at) {
            step(programs, packs, is_exclusive);
            ASSERT_EQ(glGetError(), GL_NO_ERROR);
            ASSERT_FALSE(HasFailure()) << "seed " << seed << ", step " << at;
        }
    }
}

}  // namespace
}  // namespace shv::testing
