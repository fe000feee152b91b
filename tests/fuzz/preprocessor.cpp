#include "back/emit/fragments.hpp"
#include "stage.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    using namespace shv;
    try {
        fuzz::Stage stage(fuzz::text_of(data, size));
        const tool::StageText text = stage.preprocess();
        tool::leave_to_driver(tool::write_fragments(tool::Edits(text), stage.space), stage.space);
    } catch (const tool::Fatal&) {
    } catch (const tool::LimitExceeded&) {
    }
    return 0;
}
