"""Each way to adopt shadervariants, tried by the small game in tests/cmake/game."""

import re
import shutil
import subprocess
import tarfile
import time
import unittest

from harness import BUILD, SOURCE, TOOL, FolderTest

GENERATORS = ("Ninja", "Ninja Multi-Config", "Unix Makefiles")


class Adoption(FolderTest):
    def configure(self, generator, *options):
        for old in ("game", "out"):
            shutil.rmtree(self.folder / old, ignore_errors=True)
        shutil.copytree(SOURCE / "tests/cmake/game", self.folder / "game")
        self.run_command("cmake", "-S", "game", "-B", "out", "-G", generator, *options)

    def build(self, status=0):
        return self.run_command("cmake", "--build", "out", "-j2", status=status).stdout

    def edit(self, name, old, new):
        time.sleep(0.02)  # so that the file is newer than the last build on any clock
        file = self.folder / "game/shaders" / name
        file.write_text(file.read_text().replace(old, new))

    def program(self, name):
        return next(path for path in self.folder.glob(f"out/**/{name}") if path.is_file())

    def assert_game_has(self, text):
        game = self.run_command(self.program("game"))
        self.assertIn(text, game.stdout)
        self.assertEqual(game.stderr, "the loader does not find glGetString")
        self.assertIn(text.encode(), (self.folder / "out/assets/game.shvpack").read_bytes())
        self.run_command(self.program("c_game"))
        self.assertIn(text.encode(), b"".join(self.contents("out/es shaders").values()))

    def check_life_cycle(self):
        self.build()
        self.assert_game_has("1.25")
        self.assertNotRegex(self.build(), "Building|Linking|Exporting")

        self.edit("tone map.glsl", "1.25", "2.75")
        self.assertNotRegex(self.build(), r"/game\.c(pp)?\.o")
        self.assert_game_has("2.75")
        self.assertNotRegex(self.build(), "Building|Linking|Exporting")

        (self.folder / "game/shaders/tone map.glsl").unlink()
        failed = subprocess.run(
            ["cmake", "--build", "out"], cwd=self.folder, capture_output=True, text=True, check=False
        )
        self.assertIn("cannot find 'tone map.glsl'", failed.stdout + failed.stderr)
        self.edit("lit.frag", '#include "tone map.glsl"', "#define EXPOSURE 3.5\nuniform int added;")
        self.assertRegex(self.build(), r"/game\.cpp\.o")
        self.assert_game_has("3.5")

    def test_find_package_from_the_packaged_install(self):
        self.run_command("cpack", "--config", BUILD / "CPackConfig.cmake", "-B", "package")
        with tarfile.open(next(self.folder.glob("package/*.tar.gz"))) as package:
            package.extractall(self.folder / "unpacked")
        (prefix,) = (self.folder / "unpacked").iterdir()
        self.run_command(
            prefix / "bin/shadervariants", "build", prefix / "share/shadervariants/example", "-o", "example"
        )
        for generator in GENERATORS:
            with self.subTest(generator):
                self.configure(generator, f"-DCMAKE_PREFIX_PATH={prefix}")
                self.check_life_cycle()

    def test_fetch_content_and_add_subdirectory_with_a_host_tool(self):
        copy = shutil.copytree(
            SOURCE,
            self.folder / "upstream",
            ignore=lambda folder, names: [
                name for name in names if folder == str(SOURCE) and name.startswith(("build", ".git"))
            ],
        )
        git = ("git", "-C", copy, "-c", "user.name=test", "-c", "user.email=test@example.com")
        for command in (("init", "-b", "main"), ("add", "."), ("commit", "-m", "Import")):
            self.run_command(*git, *command)
        for route, source in (("fetch", copy.as_uri()), ("subdirectory", copy)):
            for generator in GENERATORS:
                with self.subTest(route=route, generator=generator):
                    self.configure(
                        generator, f"-DROUTE={route}", f"-DFROM={source}", f"-DSHADERVARIANTS_HOST_TOOL={TOOL}"
                    )
                    self.check_life_cycle()

    def test_add_subdirectory_builds_the_tool_too(self):
        self.configure("Ninja", "-DROUTE=subdirectory", f"-DFROM={SOURCE}")
        self.check_life_cycle()

    def test_cross_compiling_with_mingw(self):
        self.configure(
            "Ninja",
            "-DROUTE=subdirectory",
            f"-DFROM={SOURCE}",
            f"-DSHADERVARIANTS_HOST_TOOL={TOOL}",
            "-DCMAKE_SYSTEM_NAME=Windows",
            "-DCMAKE_C_COMPILER=x86_64-w64-mingw32-gcc-posix",
            "-DCMAKE_CXX_COMPILER=x86_64-w64-mingw32-g++-posix",
            "-DSHADERVARIANTS_WERROR=ON",
        )
        self.build()
        executable = self.program("game.exe").read_bytes()
        self.assertEqual((executable[:2], b"1.25" in executable), (b"MZ", True))


class Outputs(FolderTest):
    def setUp(self):
        super().setUp()
        self.run_command("cmake", "--install", BUILD, "--prefix", "prefix")
        shutil.copytree(SOURCE / "tests/cmake/game/shaders", self.folder / "game/a:b=c")

    def configure(self, lines="", status=0):
        head = "cmake_minimum_required(VERSION 3.22)\nproject(game CXX)\nfind_package(shadervariants REQUIRED)\n"
        library = "shadervariants_add_library(s PROJECT a:b=c/shadervariants.toml PACK_FILE my.pack)\n"
        self.write({"game/CMakeLists.txt": head + library + lines})
        options = ("-G", "Unix Makefiles", f"-DCMAKE_PREFIX_PATH={self.folder}/prefix")
        return self.run_command("cmake", "-S", "game", "-B", "out", *options, status=status)

    def test_replace_neither_a_file_of_the_user_nor_each_other(self):
        self.configure()
        self.write({"out/my.pack": "mine"})
        refused = self.run_command("cmake", "--build", "out", "--target", "s_build", status=2)
        self.assertIn("not made by shadervariants", refused.stderr)
        self.assertEqual((self.folder / "out/my.pack").read_text(), "mine")
        exports = "".join(f"shadervariants_add_export(e{n} LIBRARY s TO {n} OUTPUT one)\n" for n in (330, 410))
        self.assertIn("e330 and e410 both export", self.configure(exports, status=1).stderr)

    def test_are_not_stale_after_the_depfile_is_deleted(self):
        self.configure()
        self.run_command("cmake", "--build", "out", "--target", "s_build")
        next(self.folder.glob("out/s.shaders/*.d")).unlink()
        include = self.folder / "game/a:b=c/tone map.glsl"
        time.sleep(0.02)
        include.write_text(include.read_text().replace("1.25", "2.75"))
        self.run_command("cmake", "--build", "out", "--target", "s_build")
        self.assertIn(b"2.75", self.contents("out")["my.pack"])

    def test_of_an_old_project_name_are_removed(self):
        self.write({"game/a:b=c/masks": "0"})
        self.configure("shadervariants_add_export(e LIBRARY s TO glsl OUTPUT one MASKS a:b=c/masks)")
        self.run_command("cmake", "--build", "out")
        project = self.folder / "game/a:b=c/shadervariants.toml"
        time.sleep(0.02)
        project.write_text(re.sub('name = ".*"', 'name = "new"', project.read_text()))
        self.run_command("cmake", "--build", "out", "--target", "s_build")
        self.assertEqual([header.name for header in self.folder.glob("out/s.shaders/*.h")], ["new.h"])
        self.assertEqual(self.contents("out")["my.pack"], self.contents("out")["s.shaders/new.shvpack"])


class Loaders(FolderTest):
    def test_the_headers_go_before_or_after_any_loader(self):
        self.tool("build", SOURCE / "shaders")
        self.run_command(
            "/usr/bin/python3",
            "-m",
            "glad",
            "--api",
            "gl:core=3.3",
            "--extensions",
            "",
            "--reproducible",
            "--out-path",
            "glad",
            "c",
        )
        ours = '#include "example.hpp"\n#include "example.h"\n'
        for header in ("glad/gl.h", "GL/glew.h", "epoxy/gl.h"):
            theirs = f"#include <{header}>\n"
            self.write({"before.cpp": ours + theirs, "after.cpp": theirs + ours})
            self.run_command(
                "c++",
                "-std=c++20",
                "-fsyntax-only",
                "-fno-exceptions",
                "-fno-rtti",
                "-Wall",
                "-Werror",
                "-I",
                SOURCE / "runtime/include",
                "-Iglad/include",
                "before.cpp",
                "after.cpp",
            )

    def test_the_runtime_neither_needs_nor_defines_a_gl_symbol(self):
        symbols = self.run_command("nm", "-g", BUILD / "runtime/libshadervariants_runtime.a").stdout
        self.assertIn("shv_create", symbols)
        self.assertNotRegex(symbols, r" _*e?gl[A-Z]|glslang|__cxa_throw")


if __name__ == "__main__":
    unittest.main()
