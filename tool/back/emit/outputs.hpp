// The files of a build, and how each is told from a user's file or another project's.
#pragma once

#include "back/emit/pack_builder.hpp"
#include "back/emit/publish.hpp"
#include "base/support/workers.hpp"

namespace shv::tool {

/// The pack comes first.
Outputs make_outputs(const Pack& pack, Workers& workers, const fs::path& folder = {});

OutputFile pack_file(const Pack& pack, fs::path path);

inline std::string project_name(const pack::Reader& reader) { return std::string(reader[reader.header().name]); }

/// A top-level string of JSON that shadervariants wrote. Empty if it has none, and for any other text.
std::string_view generated_field(std::string_view json, std::string_view key);

Recogniser manifest_of(std::string project);

/// Whether `hexadecimal` could have written it.
bool is_hexadecimal_hash(std::string_view text);

}  // namespace shv::tool
