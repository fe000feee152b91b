"""The examples in the docs are real."""

import re
import unittest

from harness import SOURCE, FolderTest


def blocks(page, language):
    found = re.findall(rf"```{language}\n(.*?)```", (SOURCE / page).read_text(), re.S)
    assert found, f"{page} has no {language} example"
    return found


class Examples(FolderTest):
    def test_code_compiles(self):
        self.tool("build", SOURCE / "shaders")
        for page, language, compiler, standard, declarations in (
            ("README.md", "cpp", "c++", "c++20", "void fail(std::string);"),
            ("docs/runtime.md", "cpp", "c++", "c++20", "void fail(std::string);"),
            ("docs/runtime.md", "c", "cc", "c99", "void fail(const char*);"),
        ):
            include, body = "".join(blocks(page, language)).split("\n", 1)
            self.write(
                {
                    f"doc.{language}": f"{include}\n{declarations}\nvoid* get_proc_address(const char*);\n"
                    f"void example_code(void) {{\n{body}}}\n"
                }
            )
            self.run_command(
                compiler, f"-std={standard}", "-fsyntax-only", "-I", SOURCE / "runtime/include", f"doc.{language}"
            )

    def test_the_project_file_builds(self):
        main = "void main() { gl_Position = vec4(SQUARE(MAX_LIGHTS)); }\n"
        self.write(
            {
                "shadervariants.toml": blocks("docs/project-file.md", "toml")[0],
                "lit.vp": main,
                "lit.fp": "#if LIT || NORMAL_MAP || _SKIN_ || RAIN || LIGHTS\n#endif\nvoid main() {}",
                "Basic.shader": f"#shader vertex\n{main}#shader fragment\nvoid main() {{}}",
            }
        )
        self.tool("build", "-Werror")

    def test_links_lead_somewhere(self):
        for page in [SOURCE / "README.md", *SOURCE.glob("docs/*.md")]:
            prose = re.sub(r"(?s)```.*?```", "", page.read_text())
            for target in re.findall(r"\]\(([^)#]+)", prose):
                self.assertTrue((page.parent / target).exists(), f"{page.name} links to {target}")


if __name__ == "__main__":
    unittest.main()
