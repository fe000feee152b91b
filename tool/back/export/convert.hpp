// Turns the text of one stage of one variant into a file of an export's format.
#pragma once

#include <mutex>

#include "back/export/cache.hpp"
#include "back/export/plan.hpp"
#include "check/compiler/compiler.hpp"

namespace shv::tool {

class SpirvSource;

/// What the conversions of one export share. Safe to share between threads.
class Converter {
public:
    Converter(const pack::Reader& reader, const ExportFormat& format) : reader_(reader), format_(format) {}

    /// Converts variants that have the same text, which is compiled once.
    class Job {
    public:
        explicit Job(Converter& converter) : converter_(converter) {}

        /// Throws Fatal, which names the variant.
        Converted convert(const StageOfVariant& variant);
        [[nodiscard]] bool has_compiled() const { return !module_.empty(); }

    private:
        void compile(const StageOfVariant& variant);
        Converted translate(const StageOfVariant& variant);

        Converter& converter_;
        const pack::Reader& reader_ = converter_.reader_;
        const ExportFormat& format_ = converter_.format_;
        std::string text_;
        std::shared_ptr<const SpirvSource> source_;
        Spirv module_;
    };

private:
    struct Shared {
        std::mutex mutex;
        std::shared_ptr<const SpirvSource> stage;
    };

    std::shared_ptr<const SpirvSource> source_for(const StageOfVariant& variant, Version version);

    const pack::Reader& reader_;
    const ExportFormat& format_;
    std::mutex mutex_;
    std::map<std::tuple<const pack::Edition*, std::uint32_t, Version>, Shared> sources_;
};

}  // namespace shv::tool
