#include "emit/fragments.hpp"
#include "stage.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    using namespace shv;
    try {
        fuzz::Stage stage(fuzz::text_of(data, size));
        tool::write_fragments(stage.preprocess(), {}, stage.space);
    } catch (const tool::Fatal&) {
    } catch (const tool::LimitExceeded&) {
    }
    return 0;
}
