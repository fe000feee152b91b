"""After any edits, each way to build again gives what a build from nothing gives.

SHV_SEEDS and SHV_EDITS make the run longer.
"""

import contextlib
import functools
import os
import random
import shutil
import subprocess
import time
import unittest

from harness import BUILD, TOOL, FolderTest

SEEDS = int(os.environ.get("SHV_SEEDS", 1))
EDITS = int(os.environ.get("SHV_EDITS", 60))
# In the order of the search. The last is a link to one of VERSIONS.
FOLDERS = (".", "a:b", "c;d", "e=f", "g #$ h", "i'*%|&(j)", "current")
VERSIONS = ("v1", "v=2")
INCLUDES = ("k.glsl", "deep/er/m.glsl")
LONG_AGO = (1_000_000_000,) * 2


def visible(folder):
    """Without depfiles and their links, which name the folder."""
    files = (path for path in folder.rglob("*") if path.is_file() and not path.is_symlink())
    return {str(path.relative_to(folder)): path.read_bytes() for path in files if path.suffix not in (".d", ".stamp")}


class Shaders:
    """A project, and edits to it. It has enough programs for a build to keep a record of them."""

    def __init__(self, folder, seed):
        self.folder, self.random, self.count, self.edits = folder, random.Random(seed), 0, []
        self.defines = dict.fromkeys(range(9), 0)
        self.comments = 0
        self.undo = None
        for version in VERSIONS:
            for name in INCLUDES:
                self.write(f"{version}/{name}", self.constant(name), LONG_AGO)
        for name in ("one", "two"):
            self.write(f"store/{name}", self.constant("k"), LONG_AGO)
        self.link("current", VERSIONS[0])
        self.write("once.glsl", "#pragma once\nconst int once = 1;\n")
        self.link("alias.glsl", "once.glsl")
        for number in range(10):
            self.edit_shader(number)
        self.write_project()
        self.edit_masks()

    def write(self, name, text, times=None):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        if path.is_symlink():
            path.unlink()
        path.write_bytes(text if isinstance(text, bytes) else text.encode())
        if times:
            os.utime(path, times)

    def link(self, name, target):
        (self.folder / name).parent.mkdir(parents=True, exist_ok=True)
        (self.folder / name).unlink(missing_ok=True)
        (self.folder / name).symlink_to(target)

    def constant(self, name):
        self.count += 1
        return f"const int {os.path.basename(name)[0]} = {self.count + 1000};\n"

    def place(self):
        return f"{self.random.choice(FOLDERS[:-1])}/{self.random.choice(INCLUDES)}"

    def write_project(self):
        folders = ", ".join(f'"{folder}"' for folder in FOLDERS[1:])
        programs = "".join(
            f'[programs.p{n}]\nfragment = "{n}.frag"\ndefines.N = {value}\n' for n, value in self.defines.items()
        )
        head = "# a comment\n" * self.comments
        self.write(
            "shadervariants.toml",
            f'{head}name = "g"\ninclude_dirs = [{folders}]\neffects = {{ SKIN = 0, UNREAD = 1 }}\n{programs}',
        )

    def edit_shader(self, number=None):
        number = self.random.choice(list(self.defines)) if number is None else number
        includes = "".join(f'#include "{name}"\n' for name in (INCLUDES[number % 2], "once.glsl", "alias.glsl"))
        warning = self.random.choice(("", "#if SKNI\n#endif\n"))
        text = f"#version 330\n{includes}{warning}#if SKIN\n{self.constant('s')}#endif\nvoid main() {{ N; }}\n"
        self.write(f"{number}.frag", text)

    def edit_masks(self):
        self.write("masks", self.random.choice(("0\n", "1\n", "0\n1\n", "p0: 1\np1: 0\n")))

    def edit_comments(self):
        self.comments += 1
        self.write_project()

    def edit_define(self):
        self.defines[self.random.choice(list(self.defines))] += 1
        self.write_project()

    def edit_programs(self):
        number = self.random.randrange(6, 10)
        if self.defines.pop(number, None) is None:
            self.defines[number] = 0
        self.write_project()

    def edit_hiding_include(self):
        name = self.place()
        self.write(name, self.constant(name), None if os.path.lexists(self.folder / name) else LONG_AGO)

    def edit_away_includes(self):
        for folder in self.random.sample(FOLDERS[:-1], 4):
            (self.folder / folder / INCLUDES[0]).unlink(missing_ok=True)
            shutil.rmtree(self.folder / folder / "deep", ignore_errors=True)

    def edit_file_link(self):
        target = self.random.choice(("one", "two", "later"))
        self.link(f"{self.random.choice(FOLDERS[:2])}/k.glsl", self.folder / "store" / target)

    def edit_link_target(self):
        self.write(f"store/{self.random.choice(('one', 'later'))}", self.constant("k"))

    def edit_folder_link(self):
        self.link("current", VERSIONS[os.readlink(self.folder / "current") == VERSIONS[0]])

    def edit_link_into_copy(self):
        self.write("alias.glsl", (self.folder / "once.glsl").read_text(), LONG_AGO)
        self.undo = lambda: self.link("alias.glsl", "once.glsl")

    def edit_encoding(self):
        self.write("k.glsl", self.constant("k").encode("utf-16"))
        self.undo = lambda: self.write("k.glsl", self.constant("k"))

    def edit_syntax(self):
        self.write("shadervariants.toml", "name = ")
        self.undo = self.write_project

    def edit(self):
        """Makes an edit, or repairs what the last one broke. Returns its name. Each kind comes in turn."""
        if self.undo:
            undo, self.undo = self.undo, None
            undo()
            return "repair"
        if not self.edits:
            self.edits = [name for name in dir(self) if name.startswith("edit_")] + ["delete", "delete"]
            self.random.shuffle(self.edits)
        name = self.edits.pop()
        getattr(self, name, lambda: None)()
        return name


class Incremental(FolderTest):
    OPTIONS = ("--glsl", "--masks", "../src/masks", "-q")

    def setUp(self):
        super().setUp()
        self.running = self.enterContext(contextlib.ExitStack())

    def start(self, seed):
        self.running.close()
        for old in self.folder.iterdir():
            shutil.rmtree(old)
        self.shaders = Shaders(self.folder / "src", seed)
        self.work = self.folder / "work"
        self.work.mkdir()

    def call(self, *command):
        return subprocess.run(command, cwd=self.work, capture_output=True, text=True, check=False)

    def build_into(self, folder):
        return self.call(TOOL, "build", "../src", "-o", folder, *self.OPTIONS)

    def build_clean(self):
        shutil.rmtree(self.work / "clean", ignore_errors=True)
        return self.build_into("clean")

    def delete_output(self, *folders):
        folder = self.work / self.shaders.random.choice(folders)
        # The stage files count as one choice, or they would be nearly all.
        kinds = {os.path.splitext(name)[1] == ".frag" or name: name for name in sorted(visible(folder))}
        chosen = self.shaders.random.choice([*kinds.values(), *folder.glob("*.d"), "."])
        if chosen == ".":
            shutil.rmtree(folder)
        else:
            (folder / chosen).unlink()

    def check(self, prepare, compare, folders=("out",), edits=EDITS):
        """`compare` gets the outcome of a clean build."""
        for seed in range(SEEDS):
            self.start(seed)
            prepare()
            history, statuses = [], set()
            for _ in range(edits):
                clean = self.build_clean()
                statuses.add(clean.returncode)
                try:
                    compare(clean)
                except AssertionError as error:
                    error.add_note(f"with seed {seed}, after {history}")
                    raise
                time.sleep(0.02)  # so that the edit is newer than the build on any clock
                history.append(self.shaders.edit())
                if history[-1] == "delete":
                    self.delete_output(*folders)
            self.assertEqual(statuses, {0, 1})

    def assert_same(self, folder="out", clean="clean"):
        ours, theirs = visible(self.work / folder), visible(self.work / clean)
        self.assertEqual([name for name in sorted({*ours, *theirs}) if ours.get(name) != theirs.get(name)], [])

    def check_runner(self, prepare, command, sign_of_work, assert_same=None, **more):
        def compare(clean):
            done = self.call(*command)
            self.assertEqual(done.returncode != 0, clean.returncode != 0, done.stdout + done.stderr)
            if clean.returncode == 0:
                (assert_same or self.assert_same)()
                again = self.call(*command)
                self.assertEqual(again.returncode, 0)
                self.assertNotRegex(again.stdout, sign_of_work)

        self.check(prepare, compare, **more)

    def command(self, out):
        return f"'{TOOL}' build ../src -o '{out}' {' '.join(self.OPTIONS)} --depfile '{out}/g.d'"

    def test_the_record_of_the_last_build(self):
        def compare(clean):
            done = self.build_into("out")
            self.assertEqual((done.returncode, done.stderr), (clean.returncode, clean.stderr))
            if clean.returncode == 0:
                self.assert_same()

        self.check(lambda: None, compare)

    def test_make(self):
        for out, spelled in (("out", "out"), ("o=u:t;", "o$(or =)u\\:t$(or \\;)")):
            text = f"{spelled}/g.shvpack: {spelled}/g.d\n\t{self.command(out)}\n"
            text += f"{spelled}/g.d:\ninclude $(wildcard */g.d)\n"
            self.check_runner(
                lambda text=text: self.write({"work/Makefile": text}),
                ("make",),
                "--depfile",
                lambda out=out: self.assert_same(out),
                folders=(out,),
                edits=EDITS // 2,
            )

    def test_ninja(self):
        for deps, declared in (("", ""), ("  deps = gcc\n  restat = 1\n", "out/g.hpp out/g.json")):
            rule = f"rule shaders\n  command = {self.command('out')}\n  depfile = out/g.d\n{deps}"
            text = f"{rule}build out/g.shvpack {declared}: shaders\n"
            self.check_runner(
                lambda text=text: self.write({"work/build.ninja": text}), ("ninja",), "--depfile", edits=EDITS // 2
            )

    def test_watch(self):
        def prepare():
            self.log, self.logged = self.work / "log", 0
            with self.log.open("w") as log:
                command = (TOOL, "watch", "../src", "-o", "out", *self.OPTIONS)
                watch = subprocess.Popen(command, cwd=self.work, stderr=log)
            self.running.callback(watch.wait)
            self.running.callback(watch.kill)

        def compare(clean):
            def has_caught_up():
                if clean.returncode != 0:
                    return self.log.read_text()[self.logged :].endswith(clean.stderr)
                try:
                    return visible(self.work / "out") == visible(self.work / "clean")
                except FileNotFoundError:  # a temporary file
                    return False

            deadline = time.monotonic() + 30
            while not has_caught_up():
                self.assertLess(time.monotonic(), deadline, self.log.read_text()[-500:])
                time.sleep(0.01)
            self.logged = len(self.log.read_text())

        self.check(prepare, compare)

    def test_cmake(self):
        lists = """cmake_minimum_required(VERSION 3.22)
project(game CXX)
find_package(shadervariants REQUIRED)
shadervariants_add_library(s PROJECT ../src/shadervariants.toml PACK_FILE assets/g.shvpack)
shadervariants_add_export(e LIBRARY s TO glsl OUTPUT exported SHARDS 2 MASKS ../src/masks)
"""

        def prepare(generator, build):
            self.write({"game/CMakeLists.txt": lists})
            self.run_command("cmake", "--install", BUILD, "--prefix", "prefix")
            prefix = f"-DCMAKE_PREFIX_PATH={self.folder}/prefix"
            self.run_command("cmake", "-S", "game", "-B", f"work/{build}", "-G", generator, prefix)

        def assert_same(build):
            clean = visible(self.work / "clean")
            exported = {name.removeprefix("g_glsl/"): clean.pop(name) for name in list(clean) if "/" in name}
            self.assertEqual(visible(self.work / build / "s.shaders"), clean)
            self.assertEqual(visible(self.work / build / "assets"), {"g.shvpack": clean["g.shvpack"]})
            exported["manifest.json"] = clean["g.json"]
            self.assertEqual(visible(self.work / build / "exported"), exported)

        # CMake cannot spell a colon for Make.
        for generator, build in (("Ninja", "b:=1"), ("Unix Makefiles", "b=1")):
            self.check_runner(
                functools.partial(prepare, generator, build),
                ("cmake", "--build", build),
                "Building|Exporting",
                functools.partial(assert_same, build),
                folders=[f"{build}/{name}" for name in ("s.shaders", "assets", "exported")],
                edits=EDITS // 2,
            )


if __name__ == "__main__":
    unittest.main()
