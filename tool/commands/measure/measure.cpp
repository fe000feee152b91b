#include "commands/measure/measure.hpp"

#include "back/emit/pack_writer.hpp"
#include "commands/measure/gl_calls.hpp"

namespace shv::tool {
namespace {

class Bench {
public:
    Bench(Library& library, Canvas& canvas, const CostOptions& options)
        : library_(library), canvas_(canvas), options_(options) {}

    CostReport effects(Mask mask, const std::function<void(double)>& progress) {
        return run(canvas_.program(), options_, mask, [&](CostBenchmark& benchmark, Mask now) {
            canvas_.prepare(now);
            benchmark.begin_timer();
            canvas_.draw();
            progress(benchmark.progress());
        });
    }

    /// What `draw(true)` takes more than `draw(false)`, each after `prepare` with the same argument.
    template <class Prepare, class Draw>
    EffectCost difference(const std::string& name, const Prepare& prepare, const Draw& draw) {
        CostOptions options = options_;
        options.passes = {{name, 1}};
        return run({}, options, 1,
                   [&](CostBenchmark& benchmark, Mask now) {
                       prepare(now != 0);
                       benchmark.begin_timer(name);
                       draw(now != 0);
                   })
            .effects[0];
    }

    /// Many draws of one pixel, which either alternate between two variants or have each of them once in a row.
    EffectCost change(Mask one, Mask other) {
        constexpr int draws = 100;
        canvas_.set_viewport(1, 1);
        canvas_.prepare(other);
        EffectCost cost = difference(
            "switch", [&](bool) { canvas_.prepare(one); },
            [&](bool alternates) {
                for (int i = 0; i < draws; ++i) {
                    library_.use(canvas_.program(), (alternates ? i % 2 == 0 : i < draws / 2) ? one : other);
                    canvas_.draw();
                }
            });
        for (double* figure : {&cost.cost_ms, &cost.interval_ms, &cost.stddev_ms}) *figure /= draws - 2;
        return cost;
    }

private:
    template <class Frame>
    CostReport run(Program program, const CostOptions& options, Mask mask, const Frame& frame) {
        CostBenchmark benchmark(library_, program, options);
        benchmark.start(mask);
        while (benchmark.step(mask)) {
            frame(benchmark, mask);
            benchmark.end_timer();
            gl::call("glFinish");  // as a swap would, this keeps the GPU from falling behind
        }
        if (benchmark.state() != CostBenchmark::State::done) throw Fatal({}, benchmark.error());
        return benchmark.report();
    }

    Library& library_;
    Canvas& canvas_;
    const CostOptions& options_;
};

/// A legal mask that differs in one bit and has another text.
std::optional<Mask> neighbour(Library& library, Program program, const pack::Reader& reader,
                              const pack::Edition& edition, Mask mask) {
    for (const Mask bits : {edition.mask() & mask, edition.mask() & ~mask}) {
        for (Mask rest = bits; rest != 0; rest &= rest - 1) {
            const Mask other = mask ^ (Mask{1} << std::countr_zero(rest));
            if (reader.holds(edition.legal, other) && library.find(program, other) &&
                library.find(program, other).id() != library.find(program, mask).id())
                return other;
        }
    }
    return {};
}

headless::Api api_for(const pack::Reader& reader, const pack::Edition& edition, Mask mask) {
    const pack::Records<pack::StageText> stages = reader[edition.stages];
    if (stages[0].stage != Stage::vertex || stages[stages.size() - 1].stage != Stage::fragment ||
        stages[1].stage <= Stage::tess_evaluation)
        throw Fatal({},
                    "bench draws a triangle, so it needs a vertex and a fragment stage and no tessellation; time other "
                    "programs in the game, with shv::CostBenchmark");
    const Version version = version_of(reader.text(stages[0], mask));
    if (version.es) return headless::Api::es;
    return version.number < 150 || version.compatibility ? headless::Api::compatibility : headless::Api::core;
}

/// A pack with only this target's editions, so that the runtime picks no other.
Pack for_target(const Pack& pack, const pack::Edition& main) {
    const pack::Reader& reader = pack.reader();
    std::vector<PackedEdition> editions;
    for (const pack::Edition edition : reader.all<pack::Edition>()) {
        if (reader[edition.name] == reader[main.name] && reader[edition.target] == reader[main.target])
            editions.push_back({pack, edition});
    }
    return merge_packs(pack, editions);
}

}  // namespace

Measurement measure(const Pack& pack, const pack::Edition& edition, Mask mask, CanvasInputs inputs,
                    const CostOptions& options, const std::function<void(double)>& progress) {
    const pack::Reader& reader = pack.reader();
    const headless::Api api = api_for(reader, edition, mask);
    std::optional<headless::GlContext> context;
    try {
        context.emplace(api, headless::Device::first);
    } catch (const std::runtime_error& error) {
        throw Fatal({}, error.what());
    }
    Measurement result;
    result.renderer = gl::call<const char*>("glGetString", gl::renderer);
    if (inputs.width == 0)
        std::tie(inputs.width, inputs.height) =
            contains(result.renderer, "pipe") ? std::pair(256, 256) : std::pair(1920, 1080);
    Result<Library> library =
        Library::create(std::as_bytes(std::span(for_target(pack, edition).bytes())), headless::load_gl_function);
    if (!library) throw Fatal({}, library.error());
    Canvas canvas(*library, reader, edition, inputs);
    canvas.prepare(mask);
    result.picture = canvas.picture();
    if (std::ranges::count(result.picture.pixels, 0) == std::ssize(result.picture.pixels) &&
        std::ranges::count(canvas.picture(255).pixels, 255) == std::ssize(result.picture.pixels))
        result.warnings.push_back(warning_at(
            {},
            "the program wrote no pixel with these inputs, so its times may mean little; see --uniform and --picture"));

    Bench bench(*library, canvas, options);
    result.costs = bench.effects(mask, progress);
    if (library->use_uber(canvas.program(), mask).is_uber())
        result.uber = bench.difference(
            "uber", [&](bool as_uber) { canvas.prepare(mask, as_uber); }, [&](bool) { canvas.draw(); });
    if (const std::optional<Mask> other = neighbour(*library, canvas.program(), reader, edition, mask))
        result.change = bench.change(mask, *other);
    return result;
}

}  // namespace shv::tool
