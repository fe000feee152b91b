#include <cmath>

#include "back/emit/outputs.hpp"
#include "base/support/json.hpp"
#include "commands/cli/chosen_variant.hpp"
#include "commands/cli/terminal.hpp"
#include "commands/measure/measure.hpp"

namespace shv::tool {
namespace {

using Status = EffectCost::Status;

std::pair<std::string, std::string_view> name_and_value(std::string_view option, std::string_view example) {
    const std::size_t equals = option.find('=');
    if (equals == std::string_view::npos) throw UsageError(concat("'", option, "' should look like ", example));
    return {std::string(trim(option.substr(0, equals))), option.substr(equals + 1)};
}

double number_in(std::string_view text) {
    if (text == "true" || text == "false") return text == "true" ? 1 : 0;
    const std::optional<double> number = parse_number<double>(text);
    if (!number || !(std::abs(*number) < 1e18)) throw UsageError(concat("'", text, "' is not a number"));
    return *number;
}

CanvasInputs inputs_of(const BenchCommand& command, Snapshot& files) {
    CanvasInputs inputs;
    if (!command.size.empty()) {
        const std::vector<std::string_view> sides = split(command.size, 'x');
        inputs.width = parse_number<int>(sides.front()).value_or(0);
        inputs.height = parse_number<int>(sides.back()).value_or(0);
        if (sides.size() > 2 || std::min(inputs.width, inputs.height) < 1 ||
            std::max(inputs.width, inputs.height) > 8192)
            throw UsageError("--size should look like 1280x720, with sides from 1 to 8192");
    }
    for (const std::string& option : command.uniforms) {
        const auto [name, numbers] = name_and_value(option, "u_color=1,0.5,0,1");
        inputs.uniforms[name].clear();
        for (const std::string_view number : split(numbers, ','))
            inputs.uniforms[name].push_back(number_in(trim(number)));
    }
    for (const std::string& option : command.textures) {
        const auto [name, file] = name_and_value(option, "u_scene=frame.png");
        inputs.textures[name] = Picture::load(std::string(file), files);
    }
    return inputs;
}

Json cost_json(const EffectCost& cost) {
    constexpr std::array statuses{"off", "required", "noise", "significant"};
    Json json{{"name", cost.name},
              {"cost_ms", cost.cost_ms},
              {"stddev_ms", cost.stddev_ms},
              {"significant", cost.status == Status::significant},
              {"interval_ms", cost.interval_ms},
              {"status", statuses[static_cast<std::size_t>(cost.status)]}};
    if (!cost.together_with.empty()) json["together_with"] = cost.together_with;
    return json;
}

std::string difference(const EffectCost& cost, double scale, const char* unit) {
    std::array<char, 96> text{};
    std::snprintf(text.data(), text.size(), "%.3f +/- %.3f %s %s", std::abs(cost.cost_ms) * scale,
                  cost.interval_ms * scale, unit, cost.cost_ms < 0 ? "less" : "more");
    return text.data();
}

std::string_view verdict(const EffectCost& cost) {
    return cost.status == Status::significant ? ", which is significant.\n" : ", which is noise.\n";
}

}  // namespace

ExitStatus run_bench(const BenchCommand& command) {
    ChosenVariant chosen(command.variant);
    const pack::Reader& reader = chosen.reader;
    Measurement measured;
    {
        ProgressBar bar("step", false);
        bar.add(100, 0);
        std::size_t shown = 0;
        measured = measure(chosen.pack, chosen.edition, chosen.mask, inputs_of(command, chosen.inputs),
                           {command.warm_up, command.frames, command.rounds}, [&](double share) {
                               const auto now = static_cast<std::size_t>(100 * share);
                               bar.add(0, now - std::exchange(shown, now));
                           });
    }
    print_diagnostics(measured.warnings);
    if (command.picture) {
        const OutputFile picture = measured.picture.file(*command.picture, project_name(reader));
        Publisher(picture.path.parent_path(), chosen.inputs).publish({picture});
    }
    const std::string mask = reader.mask_names(chosen.edition.effects, chosen.mask);
    if (!command.json) {
        print(standard_output(), concat(command.variant.program, " with ", mask, " at ", measured.picture.width, 'x',
                                        measured.picture.height, " on ", measured.renderer, "\n\n",
                                        measured.costs.table(), measured.uber || measured.change ? "\n" : ""));
        if (measured.uber)
            print(standard_output(), concat("The uber form takes ", difference(*measured.uber, 1, "ms"),
                                            " than this variant", verdict(*measured.uber)));
        if (measured.change)
            print(standard_output(), concat("A draw takes ", difference(*measured.change, 1000, "us"),
                                            " after a switch of variant", verdict(*measured.change)));
        return done;
    }
    Json json{{"program", command.variant.program},
              {"mask", mask},
              {"renderer", measured.renderer},
              {"width", measured.picture.width},
              {"height", measured.picture.height},
              {"baseline_ms", measured.costs.baseline_ms},
              {"baseline_stddev_ms", measured.costs.baseline_stddev_ms},
              {"effects", Json::array()}};
    if (chosen.edition.target.size != 0) json["target"] = reader[chosen.edition.target];
    for (const EffectCost& cost : measured.costs.effects) json["effects"].push_back(cost_json(cost));
    if (measured.uber) json["uber"] = cost_json(*measured.uber);
    if (measured.change) json["switch"] = cost_json(*measured.change);
    print(standard_output(), to_text(json));
    return done;
}

}  // namespace shv::tool
