#include "state.hpp"

#include <algorithm>
#include <cstdio>

#include "linker.hpp"
#include "slots.hpp"

namespace shv::detail {

Source ProgramState::source(bool is_uber) const {
    return {library->pack->reader, is_uber ? *editions->uber : editions->main, library->options};
}

LinkedProgram& ProgramState::add_variant(Mask mask) {
    while (first_free < variants.size() && variants[first_free]) ++first_free;
    if (first_free == variants.size()) variants.emplace_back();
    LinkedProgram& added = *(variants[first_free] = std::make_unique<LinkedProgram>());
    added.ticket = Ticket{++library->last_ticket} << 32 | first_free;
    added.mask = mask;
    return added;
}

void ProgramState::remove_variant(LinkedProgram& variant) {
    unlink(&library->gl, variant);
    if (current_variant == &variant) forget_current();
    if (library->bound == &variant) library->bound = nullptr;
    const auto place = static_cast<std::uint32_t>(variant.ticket);
    variants[place].reset();
    first_free = std::min<std::size_t>(first_free, place);
}

LibraryState::LibraryState() {
    static std::atomic<std::uint32_t> libraries;
    own_id = ++libraries;
    no_program.library = this;
    retired.state = no_variant.state = LinkedProgram::State::failed;
    retired.error = "this variant is from before a reload; get it again";
    no_variant.error = "this handle is only for setting values, and stands for no variant";
}

LibraryState::~LibraryState() {
    for (const auto& program : programs) {
        for (const auto& [text, variant] : program->by_text) unlink(&gl, *variant);
    }
}

void LibraryState::adopt(OpenPack next) {
    for (const pack::UniformName name : next.reader.all<pack::UniformName>())
        next.handles.push_back(uniform_names.add(next.reader[name.text]));
    pack = std::make_shared<const OpenPack>(std::move(next));
    const pack::Reader& reader = pack->reader;
    if (!first_pack) {
        first_pack = pack;
        interface_id = reader.header().interface_id;
    }

    for (const auto& program : programs) program->editions.reset();
    for (const pack::Program record : reader.all<pack::Program>()) {
        const std::uint32_t index = program_names.add(reader[record.name]);
        if (index == programs.size()) {
            ProgramState& added = *programs.emplace_back(std::make_unique<ProgramState>());
            added.library = this;
            added.interface_id = pack == first_pack ? interface_id : own_id;
            added.name = reader[record.name];
        }
        ProgramState& program = *programs[index];
        program.editions = choose_editions(reader, record, gl, options);
        program.key_bits = program.editions->key_bits;
    }
    for (const auto& program : programs) {
        if (program->has_slots) make_slots(*program);
    }
    for (const Define& given : options.defines) {
        bool is_used = false;
        for (const pack::RuntimeDefine define : reader.all<pack::RuntimeDefine>())
            is_used |= reader[define.name] == given.name;
        if (!is_used) report_once("no program uses a run-time define '" + given.name + "'");
    }
}

ProgramState& LibraryState::open_program(ProgramState* found) {
    ProgramState& opened = found != nullptr ? *found : no_program;
    if (!opened.has_slots) make_slots(opened);
    return opened;
}

void LibraryState::report_once(std::string message) {
    const auto [entry, is_new] = reported.insert(std::move(message));
    if (!is_new) return;
    if (options.on_error) return options.on_error(*entry);
    std::fprintf(stderr, "shadervariants: %s\n", entry->c_str());
}

}  // namespace shv::detail
