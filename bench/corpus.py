"""A real engine's shader, as a script in corpora/ lays it out."""

import json
import re
import subprocess
from collections.abc import Iterator
from pathlib import Path

NAMES = ("three", "gltf", "godot", "babylon", "minetest")
INCLUDE = re.compile(r'^\s*#\s*(?:pragma\s+)?include\s*["<](.+)[">]')


class Corpus:
    """The shader with its first `effect_count` effects; the others are off."""

    def __init__(self, downloads: Path, name: str, effect_count: int = 64) -> None:
        self.name = name
        self.folder = downloads / name
        if not (self.folder / "corpus.json").exists():
            subprocess.run(["bash", Path(__file__).parent / "corpora" / f"{name}.sh", self.folder], check=True)
        facts = json.loads((self.folder / "corpus.json").read_text())
        self.defines: dict[str, str] = facts["defines"]
        self.effects: list[str] = facts["effects"][:effect_count]
        rules: list[str] = facts["rules"]
        self.rules = [re.sub(r"[A-Za-z_]\w*", self._name_or_zero, rule) for rule in rules]

    def _name_or_zero(self, name: re.Match[str]) -> str:
        return name[0] if name[0] in self.effects else "0"

    def write_project(self, program_count: int = 1) -> Path:
        lines = [f'name = "{self.name}"', 'include_dirs = ["."]', f"rules = {json.dumps(self.rules)}", "[defines]"]
        lines += [f"{name} = {json.dumps(text)}" for name, text in self.defines.items()]
        lines += ["[effects]", *(f"{name} = {bit}" for bit, name in enumerate(self.effects))]
        for number in range(program_count):
            lines += [f"[programs.main{number or ''}]", 'vertex = "main.vert"', 'fragment = "main.frag"']
        path = self.folder / f"{len(self.effects)}-effects.toml"
        path.write_text("\n".join(lines) + "\n")
        return path

    def legal_masks(self) -> Iterator[int]:
        rules = " and ".join(f"({rule})" for rule in self.rules)
        test = compile(rules.replace("&&", " and ").replace("||", " or ").replace("!", " not "), "rules", "eval")
        for mask in range(1 << len(self.effects)):
            if eval(test, {name: mask >> bit & 1 for bit, name in enumerate(self.effects)}):
                yield mask

    def write_variant(self, mask: int, stem: Path) -> list[Path]:
        """Both stages with includes written out, and the defines after the #version line."""
        defines = {**self.defines, **{name: "1" for bit, name in enumerate(self.effects) if mask >> bit & 1}}
        paths = [stem.with_suffix(".vert"), stem.with_suffix(".frag")]
        for path in paths:
            version, *rest = self._lines(f"main{path.suffix}", ())
            path.write_text("\n".join([version, *(f"#define {k} {v}" for k, v in defines.items()), *rest, ""]))
        return paths

    def _lines(self, name: str, open_files: tuple[str, ...]) -> Iterator[str]:
        for line in (self.folder / name).read_text(encoding="utf-8").splitlines():
            if not (include := INCLUDE.match(line)):
                yield line
            elif include[1] not in open_files:
                yield from self._lines(include[1], (*open_files, name))
