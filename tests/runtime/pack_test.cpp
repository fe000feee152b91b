#include "runtime/driver.hpp"
#include "support/test_project.hpp"

namespace shv::testing {
namespace {

using ::testing::HasSubstr;

Built stored(int format) {
    return {{}, 0, tool::read_file(tool::concat(SHV_SOURCE_DIR "/tests/packs/format-", format, ".shvpack"), 1 << 20)};
}

using StoredPacks = RuntimeTest;

TEST_F(StoredPacks, OfEveryFormatOpenAndDraw) {
    for (const int format : {2, 3}) {
        const Built built = stored(format);
        ASSERT_EQ(built.reader().header().version, format);
        Library library = create({}, std::as_bytes(std::span(built.pack)));
        if (driver().version == "OpenGL ES 2.0") continue;  // they have no target that old
        const Variant mesh = library.use(library.program("mesh"), 0);
        ASSERT_TRUE(mesh) << mesh.error();
        const std::array<float, 16> identity{1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1};
        mesh.set("u_model", identity);
        mesh.set("u_view_projection", identity);
        mesh.set("u_color", std::array{1.F, 0.F, 1.F, 1.F});
        EXPECT_EQ(draw(mesh.attribute("a_position")), (Pixel{255, 0, 255, 255})) << format;
    }
}

/// A pack as another release could write it: `change` may edit each section's size and bytes, and add sections.
template <class Change>
Built rewritten(const Built& built, const Change& change) {
    std::vector<std::pair<pack::SectionSize, std::string>> sections;
    std::uint32_t count = 0;
    std::memcpy(&count, &built.pack[sizeof(pack::Header)], sizeof count);
    const char* table = &built.pack[sizeof(pack::Header) + sizeof count];
    const char* records = table + count * sizeof(pack::SectionSize);
    for (const pack::SectionSize size :
         pack::Records<pack::SectionSize>(reinterpret_cast<const std::byte*>(table), {count, 8})) {
        records +=
            sections.emplace_back(size, std::string(records, std::size_t{size.count} * size.record_size)).second.size();
    }
    change(sections);
    std::string bytes = built.pack.substr(0, sizeof(pack::Header));
    const auto put = [&](const auto& value) { bytes.append(reinterpret_cast<const char*>(&value), sizeof value); };
    put(static_cast<std::uint32_t>(sections.size()));
    for (const auto& section : sections) put(section.first);
    for (const auto& section : sections) bytes += section.second;
    const std::uint64_t checksum = pack::checksum(std::as_bytes(std::span(bytes)));
    std::memcpy(&bytes[offsetof(pack::Header, checksum)], &checksum, sizeof checksum);
    return {{}, 0, bytes};
}

std::string some_text(const Built& built) {
    const pack::Reader reader = built.reader();
    return reader.text(reader[reader.edition(reader.find_program("mesh").value()).stages][1], 7);
}

TEST(PackFormat, SectionsAndFieldsThatAreNewToTheReaderAreSkipped) {
    // The zeros stand for the fields that this reader knows and the stored pack lacks.
    const std::string added = std::string(60, '\0') + "more";
    const Built later = rewritten(stored(3), [&](auto& sections) {
        for (auto& [size, bytes] : sections) {
            if (size.record_size == 1) continue;
            for (std::size_t record = size.count; record > 0; --record) bytes.insert(record * size.record_size, added);
            size.record_size += static_cast<std::uint32_t>(added.size());
        }
        sections.resize(100);
        sections.push_back({{2, 4}, "one two "});
    });
    EXPECT_EQ(some_text(later), some_text(stored(3)));
}

TEST(PackFormat, AMissingSectionIsEmpty) {
    const Built bare = rewritten(stored(3), [](auto& sections) { sections.clear(); });
    EXPECT_THAT(pack::Reader().open(std::as_bytes(std::span(bare.pack))), HasSubstr("an index in it is out of range"));
    Built empty = bare;
    std::fill(empty.pack.begin() + pack::checksummed_from, empty.pack.end(), '\0');
    EXPECT_EQ(rewritten(empty, [](auto&) {}).reader().all<pack::Program>().size(), 0U);
}

TEST(VariantLists, ReadBackWhateverTheNamesAndValuesAre) {
    const Built built = build({{"shadervariants.toml", R"toml(name = "g"
[effects]
A = { bit = 0, values = ["1", "vec2(1, 0)", "1|2", "true ? 1 : 2", "1|2,B", " 3 ", "", "false"] }
B = 3
C = { bit = 4, values = [false, "false", "a\nb", "x=1"] }
[programs]
"a" = { vertex = "v" }
"a: B" = { vertex = "v" }
"#1" = { vertex = "v" }
" two\nlines\\" = { vertex = "v" }
'"a"' = { vertex = "v" }
)toml"},
                               {"v", "void main() {}"}});
    ASSERT_NE(built.pack, "") << built.report();
    const pack::Reader reader = built.reader();
    for (std::uint32_t program = 0; program < reader.all<pack::Program>().size(); ++program) {
        for (Mask mask = 0; mask < 64; ++mask) {
            const std::string line = reader.variant_line(reader.edition(program), mask);
            const auto listed = reader.parse_variant_list(line);
            ASSERT_EQ(listed.size(), 1U) << line;
            EXPECT_EQ(std::tuple(listed[0].program, listed[0].mask, listed[0].error), std::tuple(program, mask, ""))
                << line;
        }
    }
    EXPECT_EQ(reader.mask_names(reader.header().effects, 9), "A=vec2(1, 0),B");
    EXPECT_EQ(reader.parse_variant_list("A=true ? 1 : 2 | B").at(4).mask, 11U);
    EXPECT_EQ(reader.parse_variant_list("b: A=1").at(0).error, "there is no program 'b'");
}

}  // namespace
}  // namespace shv::testing
