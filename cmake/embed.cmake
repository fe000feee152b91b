# cmake -DTOOL=<the tool folder> -DOUTPUT=<file> -P embed.cmake: defines what tool/base/support/embedded.hpp declares.
file(GLOB embedded RELATIVE "${TOOL}" "${TOOL}/glsl/library/shv/*" "${TOOL}/commands/report/page/*")
set(text "#include \"base/support/embedded.hpp\"\n\nnamespace shv::tool {\n\nconstexpr EmbeddedFile files[] = {\n")
foreach(path IN LISTS embedded)
    file(READ "${TOOL}/${path}" content)
    string(REGEX MATCH "[^/]+/[^/]+$" name "${path}")
    string(APPEND text "{\"${name}\", R\"embedded(${content})embedded\"},\n")
endforeach()

file(GLOB_RECURSE sources "${TOOL}/*" "${TOOL}/../pack/*")
foreach(source IN LISTS sources)
    file(SHA1 "${source}" hash)
    string(SHA1 all "${all}${hash}")
endforeach()
file(WRITE "${OUTPUT}" "${text}};\n\nstd::span<const EmbeddedFile> embedded_files() { return files; }\n"
     "std::string_view source_hash() { return \"${all}\"; }\n\n}\n")
