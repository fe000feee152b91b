#include "commands/report/report.hpp"

#include "back/emit/headers.hpp"
#include "back/emit/manifest.hpp"
#include "base/support/embedded.hpp"
#include "base/support/text.hpp"
#include "commands/report/worst_case.hpp"

namespace shv::tool {
namespace {

/// What the page needs of a pack besides its manifest. Texts that stages share are listed once.
class Details {
public:
    explicit Details(const pack::Reader& reader) : reader_(reader) {}

    Json json() && {
        Json programs = Json::array();
        for (const pack::Edition edition : reader_.all<pack::Edition>()) {
            if (edition.is_main())
                programs.push_back({{"stages", stages(edition)},
                                    {"limits", limits(edition)},
                                    {"variants", with_commas(*edition.variants)}});
        }
        return {{"programs", std::move(programs)}, {"texts", std::move(texts_)}};
    }

private:
    Json stages(const pack::Edition& edition) {
        Json all = Json::array();
        for (const pack::StageText stage : reader_[edition.stages]) {
            Json::array_t pieces;
            for (const pack::Fragment fragment : reader_[stage.fragments]) {
                if ((fragment.forms & pack::bit_of(pack::Form::portable)) == 0) continue;
                const auto [known, is_new] = indices_.try_emplace(reader_[fragment.text], texts_.size());
                if (is_new) texts_.push_back(known->first);
                pieces.insert(pieces.end(), {fragment.when.node, known->second});
            }
            all.push_back(std::move(pieces));
        }
        return all;
    }

    [[nodiscard]] Json limits(const pack::Edition& edition) const {
        Json all = Json::array();
        std::uint32_t index = 0;
        for (const std::optional<WorstCase>& worst : worst_cases(reader_, edition)) {
            const pack::Usage usage = reader_[edition.usages][index++];
            all.push_back({{"what", reader_[usage.what]},
                           {"limit", usage.limit},
                           {"stated", usage.is_stated != 0},
                           {"worst", worst ? Json(worst->amount) : Json()},
                           {"mask", std::to_string(worst ? worst->mask : 0)}});
        }
        return all;
    }

    const pack::Reader& reader_;
    Json texts_ = Json::array();
    std::unordered_map<std::string_view, std::size_t> indices_;
};

}  // namespace

std::string report_page(const pack::Reader& reader, const Json& benches) {
    const auto compact = [](const Json& json) { return json.dump(-1, ' ', false, Json::error_handler_t::replace); };
    std::string data = concat("{\"manifest\":", manifest_json(reader), ",\"details\":", compact(Details(reader).json()),
                              ",\"benches\":", compact(benches), '}');
    // It occurs only inside strings, and without it nothing can end the script element.
    replace_all(data, "<", "\\u003c");
    return concat("<!doctype html>\n<!-- ", generated_mark, " -->\n", embedded_text("page/body.html"), "<style>\n",
                  embedded_text("page/style.css"), "</style>\n<script id=\"data\" type=\"application/json\">", data,
                  "</script>\n<script>\n", embedded_text("page/variants.js"), embedded_text("page/view.js"),
                  "</script>\n");
}

}  // namespace shv::tool
