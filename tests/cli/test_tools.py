"""init, watch, report, and rebuilding."""

import html
import json
import re
import shutil
import subprocess
import time
import tomllib
import unittest

from browser import open_page
from drawing import VERTEX, ProjectTest
from harness import TOOL, FolderTest

MAIN = "void main() {}\n"


class Init(FolderTest):
    def init(self, files, *arguments):
        self.write(files)
        done = self.tool("init", *(arguments or files))
        return tomllib.loads((self.folder / "shadervariants.toml").read_text()), done.stderr

    def test_pairs_programs_and_finds_the_effects(self):
        head = "#version 330\n"
        project, warnings = self.init(
            {
                "s/lit.vert": head + '#include "common.glsl"\n#ifdef SKIN\n#endif\n' + MAIN,
                "s/lit.frag": head
                + "#ifndef TAPS\n#define TAPS 4\n#endif\n#if defined(FOG) && LIGHTS > 2 || 1 == LIGHTS\n#endif\n"
                + MAIN,
                "s/lib/common.glsl": "#ifndef COMMON_H\n#define COMMON_H\n"
                "#if GL_ES || __VERSION__ || DEEP // NOT_THIS\n#endif\n#endif",
                "s/sky box_vp.glsl": head + MAIN,
                "s/sky box_fp.glsl": head + MAIN,
                "s/screen.vs": head + MAIN,
                "s/blur.fs": head + MAIN,
                "s/copy.FS": head + MAIN,
                "s/both.shader": f"{head}#shader vertex\n{MAIN}#shader fragment\n{MAIN}",
                "s/engine.glsl": f"{head}#ifdef COMPILEVS\n{MAIN}#endif\n#ifdef COMPILEPS\n{MAIN}#endif",
                "s/stray.glsl": "int x;",
            },
            "s",
        )
        self.assertEqual(
            project["effects"], {"SKIN": 0, "DEEP": 1, "FOG": 2, "LIGHTS": {"bit": 3, "values": [0, 1, 3]}}
        )
        self.assertEqual(sorted(project["programs"]), ["blur", "both", "copy", "engine", "lit", "sky_box"])
        self.assertEqual(project["programs"]["copy"], {"vertex": "s/screen.vs", "fragment": "s/copy.FS"})
        self.assertEqual(re.findall(r"(\S+): warning", warnings), ["s/stray.glsl"])
        self.tool("build", "-Werror")

    def test_a_macro_that_is_compared_with_names_gets_values(self):
        project, _ = self.init({"a.frag": "#define SLOW 7\n#if MODE == FAST\n#elif MODE != SLOW\n#endif\n" + MAIN})
        self.assertEqual(
            (project["defines"], project["effects"]), ({"FAST": 1}, {"MODE": {"bit": 0, "values": [0, 1, 7]}})
        )

    def test_gives_programs_their_own_effects_past_64_bits(self):
        files = {f"{name}.frag": "".join(f"#ifdef {name}{i}\n#endif\n" for i in range(40)) + MAIN for name in "ab"}
        project, _ = self.init(files)
        self.assertEqual([len(program["effects"]) for program in project["programs"].values()], [40, 40])
        self.tool("build", "-Werror")

    def test_replaces_nothing_and_names_bad_input(self):
        self.assertIn("no such file", self.tool("init", "gone.vert", status=1).stderr)
        self.write({"notes.glsl": "int x;"})
        self.assertIn("none of the files", self.tool("init", "notes.glsl", status=1).stderr)
        self.write({"shadervariants.toml": "mine", "a.frag": MAIN})
        self.tool("init", "a.frag", status=1)
        self.assertEqual((self.folder / "shadervariants.toml").read_text(), "mine")


class Watch(FolderTest):
    def test_follows_edits_and_keeps_the_last_good_pack(self):
        self.write(
            {"shadervariants.toml": 'name = "g"\n[programs.p]\nfragment = "p.frag"', "p.frag": "int one;" + MAIN}
        )
        log = self.folder / "log"
        watch = subprocess.Popen(
            [TOOL, "watch"], cwd=self.folder, stdout=self.enterContext(log.open("w")), stderr=subprocess.STDOUT
        )
        self.addCleanup(watch.wait)
        self.addCleanup(watch.kill)

        def await_text(file, text):
            deadline = time.monotonic() + 60
            while not (file.exists() and text in file.read_bytes()):
                self.assertLess(time.monotonic(), deadline, log.read_text())
                time.sleep(0.01)

        pack = self.folder / "g.shvpack"
        await_text(pack, b"int one;")
        self.write({"p.frag": '#include "new.glsl"\n' + MAIN})
        await_text(log, b"cannot find 'new.glsl'")
        self.assertIn(b"int one;", pack.read_bytes())
        self.write({"new.glsl": "int two;"})
        await_text(pack, b"int two;")
        self.write({"shadervariants.toml": "name = "})
        await_text(log, b"shadervariants.toml:1:")
        self.write({"shadervariants.toml": 'name = "g"\ndefines.two = "three"\n[programs.p]\nfragment = "p.frag"'})
        await_text(pack, b"int three;")


class Rebuild(FolderTest):
    def setUp(self):
        super().setUp()
        programs = "".join(f'[programs.p{i}]\nfragment = "{i}.frag"\n' for i in range(9))
        self.write(
            {f"{i}.frag": f'#include "lib.glsl"\nuniform float u{i};\n#if SKNI\n#endif\n{MAIN}' for i in range(9)}
        )
        self.write(
            {
                "shadervariants.toml": f'name = "g"\ninclude_dirs = ["lib"]\n'
                f"effects = {{ SKIN = 0, FOG = 1 }}\n{programs}",
                "lib/lib.glsl": "#ifdef SKIN\nuniform int skin;\n#endif\n",
            }
        )

    def compiles(self, *options):
        """Rebuilds, and checks that all is as after a build from nothing."""
        self.builds = getattr(self, "builds", 0) + 1
        again, fresh = (self.tool("build", "-o", folder, *options) for folder in ("out", f"fresh{self.builds}"))
        self.assertEqual((self.contents("out"), again.stderr), (self.contents(f"fresh{self.builds}"), fresh.stderr))
        return int(re.search(r"(\d+) compile", again.stdout)[1]) * 9 / int(re.search(r"(\d+) compile", fresh.stdout)[1])

    def test_builds_only_the_programs_whose_inputs_changed(self):
        self.assertEqual((self.compiles(), self.compiles()), (9, 0))
        self.write({"4.frag": f'#include "lib.glsl"\nuniform float a_first;\n{MAIN}'})
        self.assertEqual(self.compiles(), 1)
        self.write({"lib.glsl": "// this hides the other\n"})
        self.assertEqual((self.compiles(), self.compiles("-DX=1"), self.compiles("-DX=1")), (9, 9, 0))

    def test_builds_only_the_programs_whose_settings_changed(self):
        self.compiles()
        project = (self.folder / "shadervariants.toml").read_text()
        self.write({"shadervariants.toml": f"# a comment\n{project}defines.X = 1\n"})
        self.assertEqual(self.compiles(), 1)

    def test_follows_the_project_to_another_folder(self):
        self.compiles()
        before = self.contents("out")
        shutil.copytree(self.folder, self.folder / "copy")
        self.assertEqual((self.compiles("./copy"), self.compiles(self.folder / "copy")), (0, 0))
        self.assertEqual(self.contents("out"), before)

    def test_leaves_behind_what_is_not_named_from_the_project(self):
        self.write({"0.frag": f"#include <x.glsl>\n{MAIN}", "inc/x.glsl": "int one;"})
        self.write({"1.frag": f'#include "{self.folder}/y.glsl"\n{MAIN}', "y.glsl": "int one;"})
        shutil.copytree(self.folder, self.folder / "copy")
        self.compiles("-Iinc")
        self.write({"inc/x.glsl": "int two;"})
        self.compiles("copy", "-Iinc")
        # Without -I, which ties every program to the project's folder.
        self.write({"0.frag": MAIN, "copy/0.frag": MAIN})
        self.compiles(self.folder)
        self.write({"y.glsl": "int three;"})
        self.compiles(self.folder / "copy")

    def test_trusts_nothing_that_is_damaged(self):
        self.compiles()
        for name in (".g.shvcache", "g.shvpack"):
            file = self.folder / "out" / name
            file.write_bytes(file.read_bytes().replace(b"SKIN", b"SKIM"))
            self.assertEqual(self.compiles(), 9)
        self.write({"2.frag": "wrong"})
        self.tool("build", "-o", "out", status=1)
        self.tool("build", "-o", "out", status=1)


class Report(ProjectTest):
    def test_shows_the_facts_and_a_variant_live_with_text_as_text(self):
        trap = "</script><img src=x onerror=document.title='taken'><!--"
        effects = "".join(f"E{i} = {i + 24}\n" for i in range(40))
        samplers = "".join(f"#if E{i}\nuniform sampler2D s{i};\n#endif\n" for i in range(40))
        reads = "".join(f"#if E{i} && !E39\ntextureSize(s{i}, 0);\n#endif\n" for i in range(10))
        self.build(
            f'rules = ["!(E0 && E1)"]\n[effects]\n{effects}',
            vertex=VERTEX + "#if E2 && E5\nint both;\n#endif",
            fragment=f"#version 330\n{samplers}#pragma {trap}\nvoid main() {{\n{reads}}}",
        )
        self.write(
            {"b.json": json.dumps({"baseline_ms": 2, "effects": [{"name": trap, "cost_ms": 1.5, "significant": True}]})}
        )
        self.tool("report", "g.shvpack", "-o", "r.html", "--bench", "b.json")
        page = (self.folder / "r.html").read_text()
        self.assertNotRegex(page, r"https?:|<link|<img")
        clicks = """<script>for (const name of ["E39", "E3"]) document.querySelector(`[name=${name}]`).click();
            document.getElementById("data").remove();</script>"""
        self.write({"r.html": page + clicks})
        shown = open_page(self.folder / "r.html")

        def text(name):
            part = re.search(rf'(?s)<(\w+) id="{name}".*?</\1>', shown)[0]
            return html.unescape(re.sub("<.*?>", "", part.replace("</td>", "|")))

        self.assertEqual(text("text") + "\n", self.expand("E39,E3"))
        self.assertIn("E3,E39  (0x8000000008000000)", text("mask"))
        self.assertRegex(text("interface"), r"s3\|sampler2D\|3\|3\|s39")
        self.assertIn("E2|26|define|vertex, fragment|E5, E39|", text("effects"))
        self.assertIn("samplers in the fragment stage|9|16 guaranteed", text("limits"))
        self.assertIn("s7|sampler2D|7|E7|", text("uniforms"))
        self.assertIn(f"{trap}|1.500", text("costs"))
        self.assertNotIn("<img", shown)
        self.assertIn(
            "bench --json", self.tool("report", "g.shvpack", "-o", "r.html", "--bench", "g.json", status=1).stderr
        )


class Help(FolderTest):
    def test_every_command_has_an_example(self):
        commands = re.findall(r"^  (\w+)  ", self.tool("--help").stdout, re.M)
        self.assertEqual(len(commands), 9)
        for command in commands:
            self.assertIn(f"Example:\n  shadervariants {command} ", self.tool(command, "--help").stdout)
        self.assertRegex(self.tool("--version").stdout, r"^shadervariants \d+\.\d+")


if __name__ == "__main__":
    unittest.main()
