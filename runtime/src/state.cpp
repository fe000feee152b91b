#include "state.hpp"

#include <algorithm>
#include <cstdio>

#include "linker.hpp"
#include "values.hpp"

namespace shv::detail {

Source ProgramState::source(bool is_uber) const {
    return {library->pack.reader, is_uber ? *editions->uber : editions->main, library->options};
}

LibraryState::~LibraryState() {
    for (LinkedProgram& variant : variants) unlink(&gl, variant);
}

void LibraryState::adopt(OpenPack next) {
    pack = std::move(next);
    const pack::Reader& reader = pack.reader;
    for (const pack::UniformName name : reader.all<pack::UniformName>())
        pack.handles.push_back(uniform_names.add(reader[name.text]));

    for (const auto& program : programs) program->editions.reset();
    for (const pack::Program record : reader.all<pack::Program>()) {
        const std::uint32_t index = program_names.add(reader[record.name]);
        if (index == programs.size()) programs.push_back(std::make_unique<ProgramState>());
        ProgramState* program = programs[index].get();
        program->library = this;
        program->name = reader[record.name];
        program->editions = choose_editions(reader, record, gl, options);
        program->key_bits = program->editions->key_bits;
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

ProgramState& LibraryState::open_program(Program handle) {
    if (handle.index >= programs.size() || handle.interface_id != interface_id) return no_program;
    make_slots(*programs[handle.index]);
    return *programs[handle.index];
}

void LibraryState::report_once(std::string message) {
    const auto [entry, is_new] = reported.insert(std::move(message));
    if (!is_new) return;
    if (options.on_error) return options.on_error(*entry);
    std::fprintf(stderr, "shadervariants: %s\n", entry->c_str());
}

}  // namespace shv::detail
