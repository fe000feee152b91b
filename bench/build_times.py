#!/usr/bin/env python3
"""Times cold, whole-process builds beside other ways to validate the same variants. docs/benchmarks.md has the method.

usage: bench/build_times.py BUILD_DIR [all|enumerating|processes|broken|scaling]...
"""

import os
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from statistics import geometric_mean, median

from corpus import NAMES, Corpus

Command = Sequence[str | Path]


def seconds(command: Command, status: int = 0) -> float:
    start = time.perf_counter()
    done = subprocess.run(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL, check=False)
    elapsed = time.perf_counter() - start
    if done.returncode != status:
        sys.exit(f"{' '.join(map(str, command))} exited with {done.returncode}")
    return elapsed


def table(title: str, *columns: str) -> Callable[..., None]:
    print(f"\n{title}\n\n| {' | '.join(columns)} |\n{'|---' * len(columns)}|")
    return lambda *cells: print(f"| {' | '.join(map(str, cells))} |", flush=True)


def ms(duration: float) -> str:
    return f"{duration * 1000:,.1f} ms"


class Bench:
    def __init__(self, build: Path, scratch: Path) -> None:
        self.tool, self.peer = build / "bin/shadervariants", build / "bin/enumerate"
        self.downloads, self.scratch = build / "corpora", scratch

    def build_command(self, project: Path) -> Command:
        shutil.rmtree(self.scratch / "out", ignore_errors=True)
        return [self.tool, "build", project, "-o", self.scratch / "out"]

    def build_time(self, project: Path, runs: int = 15, status: int = 0) -> float:
        return median(seconds(self.build_command(project), status) for _ in range(runs))

    def peak_megabytes(self, project: Path) -> float:
        done = subprocess.run(
            ["/usr/bin/time", "-f", "%M", *self.build_command(project)], capture_output=True, text=True, check=True
        )
        return int(done.stderr.split()[-1]) / 1024

    def all(self) -> None:
        row = table(
            "All variants against one `glslangValidator -l` run on one variant",
            "shader",
            "variants",
            "compiles",
            "build",
            "one variant",
            "ratio",
            "pack",
            "memory",
        )
        ratios = []
        for name in NAMES:
            corpus, first = Corpus(self.downloads, name), Corpus(self.downloads, name, 12)
            project = corpus.write_project()
            masks = list(first.legal_masks())
            one: Command = [
                "glslangValidator",
                "-l",
                *first.write_variant(masks[len(masks) // 2], self.scratch / "one"),
            ]
            # In turns, so that a busy moment slows both.
            pairs = [(seconds(self.build_command(project)), seconds(one)) for _ in range(41)]
            ours, theirs = (median(times) for times in zip(*pairs))
            ratios.append(ours / theirs)
            summary = subprocess.run(self.build_command(project), capture_output=True, text=True, check=True).stdout
            variants, compiles = (part.split()[0] for part in summary.split(", ")[1:3])
            size = (self.scratch / "out" / f"{name}.shvpack").stat().st_size
            row(
                name,
                variants,
                compiles,
                ms(ours),
                ms(theirs),
                f"{ratios[-1]:.2f}",
                f"{size / 1024:.0f} KB",
                f"{self.peak_megabytes(project):.0f} MB",
            )
        print(f"\nGeometric mean: {geometric_mean(ratios):.2f}")

    def enumerating(self) -> None:
        row = table("Against glslang in process on all cores", "shader", "effects", "build", "enumerating", "speed-up")
        ratios = []
        for name, count in [*((name, 12) for name in NAMES[:4]), ("three", 16)]:
            corpus = Corpus(self.downloads, name, count)
            masks = self.scratch / "masks"
            masks.write_text("\n".join([" ".join(corpus.effects), *map(str, corpus.legal_masks())]))
            theirs = seconds([self.peer, masks, *corpus.write_variant(0, self.scratch / "base")])
            ours = self.build_time(corpus.write_project())
            ratios.append(theirs / ours)
            row(name, count, ms(ours), ms(theirs), f"{ratios[-1]:,.0f}x")
        print(f"\nGeometric mean at 12 effects: {geometric_mean(ratios[:4]):.0f}x")

    def processes(self) -> None:
        row = table(
            "Against a glslangValidator process for each variant, on all cores, at 8 effects",
            "shader",
            "variants",
            "build",
            "processes",
            "speed-up",
        )
        for name in NAMES:
            corpus = Corpus(self.downloads, name, 8)
            commands: list[Command] = [
                ["glslangValidator", "-l", *corpus.write_variant(mask, self.scratch / str(mask))]
                for mask in corpus.legal_masks()
            ]
            start = time.perf_counter()
            with ThreadPoolExecutor(os.cpu_count()) as pool:
                list(pool.map(seconds, commands))
            theirs = time.perf_counter() - start
            ours = self.build_time(corpus.write_project())
            row(name, len(commands), ms(ours), ms(theirs), f"{theirs / ours:,.0f}x")

    def broken(self) -> None:
        row = table("Reporting a fault", "shader", "in every variant", "in one variant of 8")
        for name in NAMES:
            shutil.copytree(Corpus(self.downloads, name).folder, self.scratch / name)
            corpus = Corpus(self.scratch, name)
            source = (corpus.folder / "main.frag").read_text()
            end = source.rindex("}")
            times = []
            for when in ("1", " && ".join(f"defined({effect})" for effect in corpus.effects[-7::3])):
                (corpus.folder / "main.frag").write_text(
                    f"{source[:end]}\n#if {when}\nvec2 v = 1;\n#endif\n{source[end:]}"
                )
                times.append(ms(self.build_time(corpus.write_project(), 5, status=1)))
            row(name, *times)

    def generated(self, functions: int, programs: int) -> Path:
        """Programs that each have a small file of their own and include one library of conditional functions."""
        library = "".join(
            f"#ifdef E{i % 40}\nuniform float u{i % 200}_{i};\n#endif\nfloat f{i}(float x) {{\n"
            f"    float y = x * {i}.0;\n#if defined(E{i % 40}) && !defined(E{i * 7 % 40})\n"
            f"    y += sin(u{i % 200}_{i});\n#endif\n    return y;\n}}\n"
            for i in range(functions)
        )
        (self.scratch / "library.glsl").write_text(library)
        (self.scratch / "all.vert").write_text("#version 330\nin vec4 p;\nvoid main() { gl_Position = p; }\n")
        lines = ['name = "generated"', "[effects]", *(f"E{bit} = {bit}" for bit in range(40))]
        for i in range(programs):
            (self.scratch / f"{i}.frag").write_text(
                f'#version 330\n#include "library.glsl"\nout vec4 c;\n'
                f"void main() {{ c = vec4(f{i % functions}(1.0)); }}\n"
            )
            lines += [f"[programs.p{i}]", 'vertex = "all.vert"', f'fragment = "{i}.frag"']
        (self.scratch / "generated.toml").write_text("\n".join(lines))
        return self.scratch / "generated.toml"

    def scaling(self) -> None:
        row = table("Generated projects with 40 effects", "lines", "programs", "build", "memory")
        for functions, programs in ((100, 1), (1000, 1), (10000, 1), (100, 20), (100, 200)):
            project = self.generated(functions, programs)
            row(
                f"{functions * 10:,}",
                programs,
                ms(self.build_time(project, 3)),
                f"{self.peak_megabytes(project):.0f} MB",
            )


def main(build: str, *parts: str) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        bench = Bench(Path(build).resolve(), Path(scratch))
        for part in parts or ("all", "enumerating", "processes", "broken", "scaling"):
            getattr(bench, part)()


if __name__ == "__main__":
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    main(*sys.argv[1:])
