import fcntl
import json
import os
import pty
import re
import resource
import shutil
import subprocess
import time
import unittest

import jsonschema
from harness import SOURCE, TOOL, FolderTest

PROJECT = 'name = "game"\n[effects]\nA = 0\nB = 5\n[programs.p]\nfragment = "p.frag"\n'
SHADER = (
    '#version 330\n#include "lib/é.glsl" // naïve\n#if A\nuniform float a;\n#endif\n#if B\n#endif\nvoid main() {}\n'
)
FILES = {"shadervariants.toml": PROJECT, "p.frag": SHADER, "lib/é.glsl": "uniform vec2 b;\n"}
OUTPUTS = ["game.h", "game.hpp", "game.json", "game.shvpack", "game.shvpack.cpp"]


class CommandTest(FolderTest):
    def setUp(self):
        super().setUp()
        self.write(FILES)


class Usage(CommandTest):
    def test_exit_status_tells_usage_from_input(self):
        self.tool(status=2)
        self.tool("build", "--no-such-option", status=2)
        self.assertIn("missing.toml: error: cannot read", self.tool("build", "missing.toml", status=1).stderr)
        self.assertRegex(self.tool("build").stdout, r"^game: 1 program, 2 variants, \d+ compiles, \d+ ms\n$")
        self.assertEqual(self.tool("build", "-q", "-Werror").stdout, "")
        self.assertIn("it has p", self.tool("reflect", "game.shvpack", "q", status=2).stderr)
        self.assertIn("the effects are A, B", self.tool("reflect", "game.shvpack", "p", "--mask", "C", status=2).stderr)
        self.assertIn("it has fragment", self.tool("expand", "game.shvpack", "p", "--stage", "vertex", status=2).stderr)
        self.assertIn("not a shader pack", self.tool("reflect", "game.json", "p", status=1).stderr)

    def test_masks_are_numbers_or_names(self):
        self.tool("build")
        texts = {
            self.tool("expand", "game.shvpack", "p", "--stage", "fragment", "--mask", mask).stdout
            for mask in ("1", "0x21", "A", "B, A=1")
        }
        self.assertEqual(len(texts), 1)
        self.assertIn("uniform float a;", texts.pop())
        origins = self.tool("expand", "game.shvpack", "p", "--stage", "fragment", "--mask", "A", "--origins").stdout
        self.assertRegex(origins, r"uniform float a; +// p.frag:4\n")

    def test_defines_and_include_folders(self):
        self.write({"p.frag": "#include <x.glsl>\nvoid main() { N + M; }", "far/x.glsl": "int x;"})
        self.tool("build", "-I", "far", "-DN=7", "-D", "M", ".")
        self.assertEqual(
            self.tool("expand", "game.shvpack", "p", "--stage", "fragment").stdout, "int x;\nvoid main() { 7 + 1; }\n"
        )
        self.tool("build", "-I", "far", "-DN=7", "-D", "M", "-Werror", status=1)

    def test_error_formats(self):
        self.write({"p.frag": "#if A && !B\nint x = y;\n#endif\nvoid main() {}"})
        self.assertTrue(self.tool("build", status=1).stderr.startswith("p.frag:2:9: error: 'y' is not declared\n"))
        self.assertTrue(self.tool("build", "--errfmt", "msvc", status=1).stderr.startswith("p.frag(2,9): error: "))
        self.assertEqual(
            json.loads(self.tool("build", "--errfmt", "json", status=1).stdout),
            [
                {
                    "severity": "error",
                    "file": "p.frag",
                    "line": 2,
                    "column": 9,
                    "message": "'y' is not declared",
                    "program": "p",
                    "when": "A && !B",
                    "variants": 1,
                    "complete": True,
                    "example": "A",
                    "notes": [],
                    "rule": "!A || B",
                }
            ],
        )
        self.write(FILES)
        self.assertEqual(self.tool("build", "--errfmt", "json").stdout, "[]\n")

    def test_a_terminal_gets_colour_and_a_pipe_does_not(self):
        self.write({"p.frag": "wrong \x1b[2J"})
        self.assertNotIn("\x1b", self.tool("build", status=1).stderr)
        screen, terminal = pty.openpty()
        subprocess.run([TOOL, "build"], cwd=self.folder, stderr=terminal, env={"TERM": "xterm"}, check=False)
        self.assertIn(b"\x1b[1;31merror", os.read(screen, 10000))


class Outputs(CommandTest):
    def test_are_the_same_for_any_thread_count_and_checkout(self):
        for place in ("one", "two/deeper"):
            shutil.copytree(SOURCE / "shaders", self.folder / place)
        self.tool("build", "one", "-o", "a", "-j", "1", "--glsl")
        self.tool("build", self.folder / "two/deeper/shadervariants.toml", "-o", "b", "-j", "7", "--glsl")
        self.assertEqual(self.contents("a"), self.contents("b"))

    def test_are_the_same_however_an_editor_saved_the_input(self):
        self.tool("build", "-o", "clean")
        for save in (
            lambda t: "\ufeff" + t,
            lambda t: t.replace("\n", "\r\n"),
            str.rstrip,
            lambda t: t.replace("\n", " \t\n"),
        ):
            self.write({name: save(text) for name, text in FILES.items()})
            self.tool("build", "-o", "saved")
            self.assertEqual(self.contents("saved"), self.contents("clean"))
        self.write({"p.frag": SHADER.encode("latin-1").replace(b"\xe9", "é".encode())})
        self.tool("build", "-o", "saved")
        self.assertEqual(self.contents("saved"), self.contents("clean"))
        self.write({"p.frag": SHADER.encode("utf-16")})
        self.assertIn("save it as UTF-8", self.tool("build", status=1).stderr)

    def test_are_touched_only_if_they_change(self):
        self.tool("build", "-o", "out")
        for name in OUTPUTS:
            os.utime(self.folder / "out" / name, (0, 0))
        self.write({"p.frag": SHADER.replace("{}", "{ b; }")})
        self.tool("build", "-o", "out")
        untouched = [name for name in OUTPUTS if (self.folder / "out" / name).stat().st_mtime == 0]
        self.assertEqual(untouched, ["game.h", "game.hpp"])

    def test_stay_whole_when_a_build_or_a_write_fails(self):
        self.tool("build", "-o", "out")
        before = self.contents("out")
        self.write({"p.frag": "wrong"})
        self.tool("build", "-o", "out", status=1)
        self.write({"p.frag": SHADER + "".join(f"uniform float u{i};\n" for i in range(40))})
        self.tool("build", "-o", "new")
        # Room for the pack but not for all the files, as on a disk that fills up.
        room = len(self.contents("new")["game.shvpack"]) + 1
        full = self.tool(
            "build", "-o", "out", status=1, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (room, room))
        )
        self.assertIn("cannot write here", full.stderr)
        self.assertEqual(self.contents("out"), before)
        self.assertIn("cannot write here", self.tool("build", "-o", "p.frag/out", status=1).stderr)

    def test_stay_whole_in_a_read_only_folder(self):
        self.tool("build", "-o", "out")
        before = self.contents("out")
        self.write({"p.frag": SHADER + "uniform float more;"})
        shutil.copy(TOOL, self.folder / "tool")
        self.folder.chmod(0o755)
        (self.folder / "out").chmod(0o555)
        self.addCleanup((self.folder / "out").chmod, 0o755)
        not_root = {"user": 65534} if os.geteuid() == 0 else {}
        self.assertIn(
            "Permission denied", self.run_command("./tool", "build", "-o", "out", status=1, **not_root).stderr
        )
        self.assertEqual(self.contents("out"), before)

    def test_are_not_built_past_a_folder_that_cannot_be_entered(self):
        self.write({"p.frag": "#include <x.glsl>\nvoid main() {}", "first/x.glsl": "", "second/x.glsl": ""})
        shutil.copy(TOOL, self.folder / "tool")
        self.folder.chmod(0o777)
        (self.folder / "first").chmod(0)
        self.addCleanup((self.folder / "first").chmod, 0o755)
        not_root = {"user": 65534} if os.geteuid() == 0 else {}
        done = self.run_command("./tool", "build", "-Ifirst", "-Isecond", status=1, **not_root)
        self.assertIn("first/x.glsl: error: cannot read this file: Permission denied", done.stderr)

    def test_from_two_builds_do_not_link_together(self):
        """A kill between two renames leaves such a mix."""
        self.tool("build", "-o", "old")
        self.write({"p.frag": SHADER + "uniform float more;"})
        self.tool("build", "-o", "out")
        new = self.contents("out")
        shutil.copy(self.folder / "old/game.hpp", self.folder / "out")
        self.write(
            {"out/.game.json.shv-new": "half a fi", "out/game.json": (self.folder / "old/game.json").read_text()}
        )
        self.write({"out/main.cpp": '#include "game.hpp"\nint main() { return game::pack().empty(); }'})
        sources = ("out/main.cpp", "out/game.shvpack.cpp")
        mixed = self.run_command("c++", "-std=c++20", "-I", SOURCE / "runtime/include", *sources, status=1)
        self.assertIn("shv_game_pack_for_header_", mixed.stderr)
        (self.folder / sources[0]).unlink()
        checksum = new["game.shvpack"][12:20][::-1].hex()
        self.assertNotEqual(json.loads(self.contents("out")["game.json"])["pack_checksum"], checksum)
        self.tool("build", "-o", "out")
        self.assertEqual(self.contents("out"), new)
        self.assertEqual(json.loads(new["game.json"])["pack_checksum"], checksum)

    def test_wait_for_another_build_into_the_folder(self):
        (self.folder / "out").mkdir()
        lock = os.open(self.folder / "out", os.O_RDONLY)
        fcntl.flock(lock, fcntl.LOCK_EX)
        with subprocess.Popen([TOOL, "build", "-q", "-o", "out"], cwd=self.folder) as second:
            time.sleep(0.5)
            while_locked = self.contents("out")
            os.close(lock)
        self.assertEqual((while_locked, second.returncode, sorted(self.contents("out"))), ({}, 0, OUTPUTS))

    def test_never_replace_the_users_own_files(self):
        self.write({"game.hpp": "// my game\n"})
        self.assertIn("not made by shadervariants", self.tool("build", status=1).stderr)
        self.assertEqual((self.folder / "game.hpp").read_text(), "// my game\n")
        self.assertFalse((self.folder / "game.shvpack").exists())

    def test_keep_awkward_names_as_text(self):
        odd = 'it\'s "a" #1 $x.frag'
        self.write(
            {
                odd: "#version 330\n#if class || pack\n#endif\nstruct S { float new; };\nuniform S delete[2];\n"
                "uniform float std;\nvoid main() {}",
                "other.frag": "#version 330\nuniform int delete;\nvoid main() {}",
                "shadervariants.toml": 'name = "my-game"\n[effects]\nclass = 0\npack = 1\n'
                'Q = { bit = 2, values = ["a\\"b", "*/"] }\n'
                f"[programs.'2 \"x\"']\nfragment = {json.dumps(odd)}\n"
                "[programs.int]\nfragment = 'other.frag'\n",
                "use.cpp": '#include "my-game.shvpack.cpp"\n#include "my-game.hpp"\nusing namespace my_game;\n'
                'static_assert((class_ | pack_ | Q("*/")) == 7 && programs::_2__x_ && programs::int_);\n'
                "static_assert(uniforms::delete_ && uniforms::delete_1.new_ && uniforms::std_);\n",
                "use.c": '#include "my-game.h"\nshv_mask mask = my_game_class;\n',
            }
        )
        self.tool("build", "--depfile", "deps.d")
        for compiler, standard, file in (("c++", "c++20", "use.cpp"), ("cc", "c99", "use.c")):
            self.run_command(
                compiler,
                f"-std={standard}",
                "-fsyntax-only",
                "-Wall",
                "-Wextra",
                "-Werror",
                "-I",
                SOURCE / "runtime/include",
                file,
            )
        self.assertEqual(json.loads((self.folder / "my-game.json").read_text())["programs"][0]["name"], '2 "x"')
        self.write({"Makefile": "include deps.d\nmy-game.shvpack:\n\t@echo stale\n"})
        self.assertNotIn("stale", self.run_command("make").stdout)
        os.utime(self.folder / odd, (time.time() + 10,) * 2)
        self.assertIn("stale", self.run_command("make").stdout)


class GlslFiles(CommandTest):
    def test_hold_each_distinct_text_once(self):
        self.write({"game_glsl/notes.frag": "mine"})
        for shader in (SHADER + "int old;", SHADER):
            self.write({"p.frag": shader})
            self.tool("build", "--glsl")
        files = self.contents("game_glsl")
        (program,) = json.loads(files.pop("index.json"))["programs"]
        self.assertEqual((files.pop("notes.frag"), len(files), program["effect_bits"]), (b"mine", 2, 1))
        for variant in program["variants"]:
            text = self.tool("expand", "game.shvpack", "p", "--stage", "fragment", "--mask", str(variant["mask"]))
            self.assertEqual(files[variant["fragment"]].decode(), text.stdout)

    def test_ask_for_a_list_when_there_are_too_many(self):
        self.write(
            {
                "shadervariants.toml": PROJECT.replace("A = 0\nB = 5\n", "".join(f"E{i} = {i}\n" for i in range(30))),
                "p.frag": "".join(f"#if E{i}\nint v{i};\n#endif\n" for i in range(30)) + "void main() {}",
                "list": "# used\r\nE1,E29\r\n\r\np: 0x3\r\n",
                "bad": "0\nE99\n",
            }
        )
        self.assertIn("--masks", self.tool("build", "--glsl", status=1).stderr)
        self.assertIn("bad:2:1: error: 'E99'", self.tool("build", "--glsl", "--masks", "bad", status=1).stderr)
        self.tool("build", "--glsl", "--masks", "list")
        (program,) = json.loads(self.contents("game_glsl")["index.json"])["programs"]
        self.assertEqual([variant["mask"] for variant in program["variants"]], [3, 2**29 + 2])


class Manifest(FolderTest):
    def test_fits_the_schema(self):
        schema = json.loads((SOURCE / "docs/manifest.schema.json").read_text())
        for project in (
            "shaders",
            "tests/runtime/shaders",
            "tests/runtime/portable",
            "tests/cases/inputs/std430-offsets",
        ):
            self.tool("build", SOURCE / project)
        manifests = list(self.folder.glob("*.json"))
        self.assertEqual(len(manifests), 4)
        for manifest in manifests:
            jsonschema.validate(json.loads(manifest.read_text()), schema)

    def test_the_script_in_the_docs_agrees_with_reflect(self):
        self.write({"script.py": re.search(r"```python\n(.*?)```", (SOURCE / "docs/manifest.md").read_text(), re.S)[1]})
        self.tool("build", SOURCE / "shaders")
        for mask in ("0", "0x13b", "0x22"):
            uniforms = json.loads(self.tool("reflect", "example.shvpack", "mesh", "--mask", mask).stdout)["uniforms"]
            self.assertEqual(
                self.run_command("python3", "script.py", "example.json", "mesh", mask).stdout,
                "".join(f"{u['location']} {u['type']} {u['name']}\n" for u in uniforms),
            )


if __name__ == "__main__":
    unittest.main()
