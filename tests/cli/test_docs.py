"""The examples in the docs are real."""

import os
import re
import shutil
import unittest

from harness import SOURCE, TOOL, FolderTest

GAME = "#include <shv/cost.hpp>\nvoid fail(std::string), draw_shadows(shv::Mask), draw_scene(shv::Mask);"


def blocks(page, language):
    found = re.findall(rf"```{language}\n(.*?)```", (SOURCE / page).read_text(), re.S)
    assert found, f"{page} has no {language} example"
    return found


class Examples(FolderTest):
    def test_code_compiles(self):
        self.tool("build", SOURCE / "shaders")
        for page, language, compiler, standard, declarations in (
            ("README.md", "cpp", "c++", "c++20", "void fail(std::string);"),
            ("docs/runtime.md docs/effect-cost.md", "cpp", "c++", "c++20", GAME),
            ("docs/runtime.md", "c", "cc", "c99", "void fail(const char*);"),
        ):
            include, body = "".join(code for each in page.split() for code in blocks(each, language)).split("\n", 1)
            self.write(
                {
                    f"doc.{language}": f"{include}\n{declarations}\nvoid* get_proc_address(const char*);\n"
                    f"void example_code(void) {{\n{body}}}\n"
                }
            )
            self.run_command(
                compiler, f"-std={standard}", "-fsyntax-only", "-I", SOURCE / "runtime/include", f"doc.{language}"
            )

    def test_the_readme_shows_a_real_error(self):
        shaders = shutil.copytree(SOURCE / "shaders", self.folder / "shaders")
        fragment, declaration = shaders / "mesh.frag", "in float v_distance;"
        fragment.write_text(fragment.read_text().replace(declaration, f"#ifdef SKIN\n{declaration}\n#endif"))
        shown = blocks("README.md", "console")[0].split("\n", 1)[1]
        self.assertEqual(self.tool("build", "shaders", status=1).stderr, shown)

    def test_the_project_file_builds(self):
        main = "void main() { gl_Position = vec4(SQUARE(MAX_LIGHTS)); }\n"
        self.write(
            {
                "shadervariants.toml": blocks("docs/project-file.md", "toml")[0],
                "lit.vp": main,
                "lit.fp": "#if LIT || NORMAL_MAP || _SKIN_ || RAIN || LIGHTS\n#endif\nvoid main() { FXAA || GRAIN; }",
                "Basic.shader": f"#shader vertex\n{main}#shader fragment\nvoid main() {{}}",
            }
        )
        self.tool("build", "-Werror")

    def test_the_port_builds(self):
        world = """#ifdef COMPILEVS
attribute vec4 inVertexPosition;
void main() { gl_Position = mWorldViewProj * inVertexPosition * float(MAX_BONES); }
#else
uniform sampler2D lightmap, probe;
void main() {
#if USE_LIGHTMAP
    gl_FragColor = texture2D(lightmap, vec2(0.5));
#elif SHADOWS
    gl_FragColor = texture2D(probe, vec2(0.5));
#endif
}
#endif"""
        self.write({"shadervariants.toml": blocks("docs/porting.md", "toml")[0], "world.glsl": world})
        self.assertIn(" 9 variants", self.tool("build", "-Werror").stdout)

    def test_the_export_recipe_runs(self):
        self.tool("build", SOURCE / "shaders/post")
        (self.folder / "post.shvpack").rename(self.folder / "game.shvpack")
        step = re.search("'(.*)'", blocks("docs/export.md", "sh")[0])[1]
        self.run_command("sh", "-c", step, env={"PATH": f"{TOOL.parent}:{os.defpath}", "SLURM_ARRAY_TASK_ID": "1"})
        self.assertIn("index.json", self.contents("spirv"))

    def test_folders_depend_only_on_those_above_them(self):
        table = (SOURCE / "docs/architecture.md").read_text().split("| folder | job |")[1].split("\n\n")[0]
        rows = [re.findall(r"`(\w+)`", line.split("|")[1]) for line in table.strip().splitlines()]
        height = {folder: row for row, folders in enumerate(rows) for folder in folders}
        for file in SOURCE.glob("tool/*/**/*pp"):
            for folder in set(re.findall(r'#include "(\w+)/', file.read_text())) - {"shv", "headless"}:
                self.assertLessEqual(height[folder], height[file.relative_to(SOURCE).parts[1]], file)

    def test_links_lead_somewhere(self):
        for page in [SOURCE / "README.md", *SOURCE.glob("docs/*.md")]:
            prose = re.sub(r"(?s)```.*?```", "", page.read_text())
            for target in re.findall(r"\]\(([^)#]+)", prose):
                self.assertTrue((page.parent / target).exists(), f"{page.name} links to {target}")


if __name__ == "__main__":
    unittest.main()
