#!/usr/bin/env python3
"""Times every command on small, real and large projects, and export beside glslc. docs/benchmarks.md has the method.

usage: bench/command_times.py BUILD_DIR [commands|calls|rebuilds|targets|export|reload]...
"""

import itertools
import json
import os
import shutil
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from statistics import median

from build_times import Bench, Command, ms, seconds, table
from corpus import Corpus

SOURCE = Path(__file__).resolve().parents[1]
TEN_LINES = """#version 330
#shader vertex
in vec4 at;
void main() { gl_Position = at; }
#shader fragment
out vec4 color;
void main() { color = vec4(1.0);
#ifdef RED
color.gb *= 0.5;
#endif
}"""
GAME = """cmake_minimum_required(VERSION 3.22)
project(game CXX)
add_subdirectory("{source}" shadervariants)
shadervariants_add_library(game_shaders PROJECT "{project}")
add_executable(game game.cpp)
target_link_libraries(game PRIVATE game_shaders)
"""
edits = itertools.count()


def edit(file: Path) -> None:
    """Changes a shader's text and leaves its interface alone."""
    file.write_text(f"{file.read_text()}\nconst int edit{next(edits)} = 1;\n")


class Commands(Bench):
    def projects(self) -> dict[str, tuple[Path, str, Path]]:
        """For each size: the project file, a program, and a file that only that program reads."""
        small = self.scratch / "small"
        small.mkdir(exist_ok=True)
        (small / "main.shader").write_text(TEN_LINES)
        (small / "small.toml").write_text('name = "small"\neffects.RED = 0\nprograms.main.source = "main.shader"')
        found = {"ten lines": (small / "small.toml", "main", small / "main.shader")}
        for name in ("three", "godot"):
            shutil.copytree(Corpus(self.downloads, name).folder, self.scratch / name, dirs_exist_ok=True)
            found[name] = (Corpus(self.scratch, name).write_project(), "main", self.scratch / name / "main.frag")
        return {**found, "200 programs": (self.generated(100, 200), "p7", self.scratch / "7.frag")}

    def pack(self, project: Path) -> Path:
        seconds(self.build_command(project))
        return next((self.scratch / "out").glob("*.shvpack"))

    def init_time(self, folder: Path) -> float:
        with tempfile.TemporaryDirectory() as empty:
            start = time.perf_counter()
            shaders = [*folder.glob("*.vert"), *folder.glob("*.frag"), *folder.glob("*.shader")]
            subprocess.run([self.tool, "init", *shaders], cwd=empty, capture_output=True, check=True)
            return time.perf_counter() - start

    def commands(self) -> None:
        projects = self.projects()
        times: dict[str, list[str]] = {}
        for project, program, _ in projects.values():
            times.setdefault("init", []).append(ms(median(self.init_time(project.parent) for _ in range(5))))
            times.setdefault("build", []).append(ms(self.build_time(project, 5)))
            pack, masks = self.pack(project), self.scratch / "masks"
            masks.write_text(f"{program}: 0")
            exported = self.scratch / f"exported-{pack.stem}"
            export: Command = ["export", pack, "-o", exported, "--masks", masks, "--no-cache", "--to"]
            commands: dict[str, Command] = {
                "lint": ["lint", project],
                "expand": ["expand", pack, program, "--stage", "fragment"],
                "reflect": ["reflect", pack, program],
                "report": ["report", pack, "-o", self.scratch / f"{pack.stem}.html"],
                "export, one variant as GLSL": [*export, "glsl"],
                "export, one variant for Vulkan": [*export, "spirv-vulkan"],
                "bench, no effect on": ["bench", pack, program],
            }
            for name, command in commands.items():
                times.setdefault(name, []).append(ms(median(seconds([self.tool, *command]) for _ in range(5))))
        row = table("Whole commands", "command", *projects)
        for name, cells in times.items():
            row(name, *cells)

    def calls(self) -> None:
        projects = self.projects()
        times: dict[str, list[str]] = {}
        for project, program, _ in projects.values():
            command: Command = [self.tool.with_name("call_bench"), self.pack(project), program]
            options = ["--benchmark_format=json", "--benchmark_min_time=0.1"]
            runs = json.loads(subprocess.run([*command, *options], capture_output=True, check=True).stdout)[
                "benchmarks"
            ]
            for cpp, c in zip(runs[::2], runs[1::2]):
                times.setdefault(cpp["name"], []).append(f"{cpp['real_time']:,.0f} / {c['real_time']:,.0f}")
        row = table("Runtime calls in nanoseconds, C++ / C", "call", *projects)
        for name, cells in times.items():
            row(f"`{name}`", *cells)

    def rebuilds(self) -> None:
        row = table("After editing one file", "project", "`build`", "`cmake --build`")
        game = self.scratch / "game"
        game.mkdir()
        (game / "game.cpp").write_text("int main() {}")
        for name, (project, _, file) in self.projects().items():
            (game / "CMakeLists.txt").write_text(GAME.format(source=SOURCE, project=project))
            seconds(["cmake", "-S", game, "-B", game / "out", "-GNinja", f"-DSHADERVARIANTS_HOST_TOOL={self.tool}"])
            commands: list[Command] = [self.build_command(project), ["cmake", "--build", game / "out"]]
            cells = []
            for command in commands:
                times = []
                for _ in range(10):
                    edit(file)
                    times.append(seconds(command))
                cells.append(ms(median(times[1:])))
            row(name, *cells)

    def targets(self) -> None:
        row = table("Each further target", "project", "targets", "build", "the last one alone")
        for name, lists in (
            ("godot", (["330 core"], ["330 core", "300 es"], ["330 core", "300 es", "410 core"])),
            ("three", (["300 es"], ["300 es", "330 core"], ["300 es", "330 core", "310 es"])),
        ):
            project = Corpus(self.downloads, name).write_project()
            for targets in lists:
                cells = []
                for listed in (targets, targets[-1:]):
                    file = project.with_name("targets.toml")
                    file.write_text(f"targets = {json.dumps(listed)}\n{project.read_text()}")
                    cells.append(ms(self.build_time(file)))
                row(name, ", ".join(targets), *cells)

    def export_against_glslc(self, project: Path, count: int) -> list[str]:
        pack, masks, cache = self.pack(project), self.scratch / "masks", self.scratch / "cache"
        program = json.loads(pack.with_suffix(".json").read_text())["programs"][0]["name"]
        self.export_to("glsl", pack)
        everything = json.loads((self.scratch / "glsl/index.json").read_text())["programs"][0]["variants"]
        variants = everything[:: len(everything) // count][:count]
        masks.write_text("".join(f"{program}: {variant['mask']}\n" for variant in variants))

        def ours() -> float:
            return self.export_to("spirv-opengl", pack, "--masks", masks, "--cache", cache)

        runs = []
        for _ in range(5):
            shutil.rmtree(cache, ignore_errors=True)
            cold, elsewhere = ours(), ours()
            folder = self.scratch / "spirv-opengl"
            again = seconds(
                [self.tool, "export", pack, "--to", folder.name, "-o", folder, "--masks", masks, "--cache", cache]
            )
            runs.append((cold, elsewhere, again))
        cold, elsewhere, again = (median(times) for times in zip(*runs))

        def glslc(variant: dict[str, str]) -> None:
            with tempfile.TemporaryDirectory(dir=self.scratch) as folder:
                files = [self.scratch / "glsl" / variant[stage] for stage in ("vertex", "fragment")]
                options = ["--target-env=opengl", "-fauto-map-locations", "-fauto-bind-uniforms", "-c"]
                subprocess.run(["glslc", *options, *files], cwd=folder, capture_output=True, check=True)

        start = time.perf_counter()
        with ThreadPoolExecutor(os.cpu_count()) as pool:
            list(pool.map(glslc, variants))
        theirs = time.perf_counter() - start
        texts = len({variant[stage] for variant in variants for stage in ("vertex", "fragment")})
        return [
            f"{texts:,}",
            ms(theirs),
            f"{ms(cold)} ({theirs / cold:.0f}x)",
            *(f"{ms(warm)} ({cold / warm:.0f}x)" for warm in (again, elsewhere)),
        ]

    def export_to(self, to: str, pack: Path, *options: str | Path) -> float:
        shutil.rmtree(self.scratch / to, ignore_errors=True)
        return seconds([self.tool, "export", pack, "--to", to, "-o", self.scratch / to, *options])

    def export(self) -> None:
        row = table(
            "1,000 variants as SPIR-V", "shader", "texts", "glslc", "export", "again", "cached, into an empty folder"
        )
        post = shutil.copytree(SOURCE / "shaders/post", self.scratch / "post") / "shadervariants.toml"
        more = "".join(f'MORE{i} = {{ bit = {50 + i}, mode = "constant" }}\n' for i in range(4))
        post.write_text(post.read_text().replace("[effects]\n", f"[effects]\n{more}"))
        tints = "".join(f"if (MORE{i}) color *= 0.9{i};\n" for i in range(4))
        fragment = post.with_name("post.frag")
        fragment.write_text(fragment.read_text().replace("    o_color =", f"{tints}o_color ="))
        row("shaders/post, with four more effects", *self.export_against_glslc(post, 1000))
        row(
            "godot, with 12 effects",
            *self.export_against_glslc(Corpus(self.downloads, "godot", 12).write_project(), 1000),
        )

    def reload(self) -> None:
        """Needs a display, such as xvfb-run gives."""
        shaders = shutil.copytree(SOURCE / "shaders", self.scratch / "shaders")
        demo_command: Command = [self.tool.with_name("demo"), "--reload", self.scratch / "example.shvpack"]
        with (
            subprocess.Popen([self.tool, "watch", shaders, "-q", "-o", self.scratch]) as watch,
            subprocess.Popen(demo_command, stderr=subprocess.PIPE) as demo,
        ):
            assert demo.stderr
            demo.stderr.readline()
            times = []
            for turn in range(15):
                time.sleep(0.3 + turn / 100)
                start = time.perf_counter()
                file = shaders / "mesh.frag"
                file.write_text(file.read_text().replace("exp(-", f"exp(-0.9{turn} * "))
                if b"showing" not in demo.stderr.readline():
                    sys.exit("the demo did not take the new shaders")
                times.append(time.perf_counter() - start)
            watch.kill()
            demo.kill()
        table("From saving a shader to the demo's first frame with it", "median", "worst")(
            ms(median(times)), ms(max(times))
        )


def main(build: str, *parts: str) -> None:
    for part in parts or ("commands", "calls", "rebuilds", "targets", "export"):
        with tempfile.TemporaryDirectory() as scratch:
            getattr(Commands(Path(build).resolve(), Path(scratch)), part)()


if __name__ == "__main__":
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    main(*sys.argv[1:])
