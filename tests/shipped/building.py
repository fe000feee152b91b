"""Builds many programs as one project, and reads back the text and the reflection of their variants."""

import json
import shutil
import subprocess
from dataclasses import dataclass, field, replace
from pathlib import Path


@dataclass
class Program:
    name: str
    texts: dict  # by stage
    settings: dict = field(default_factory=dict)  # its table in the project file, less the stages
    masks: tuple = (0,)  # the variants to read back


@dataclass
class Variant:
    program: str
    target: str | None
    mask: int
    texts: dict
    interface: dict  # what `reflect` prints

    def records(self, section):
        """Those that a game hands to GL: the ones that the variant uses."""
        return [record for record in self.interface[section] if record.get("used", True)]


@dataclass
class Refusal:
    program: str
    target: str | None
    message: str
    is_crash: bool = False


def toml(value):
    if isinstance(value, dict):
        return "{ " + ", ".join(f"{json.dumps(key)} = {toml(inner)}" for key, inner in value.items()) + " }"
    return json.dumps(value)


def write_project(folder, programs):
    folder.mkdir(parents=True, exist_ok=True)
    lines = ['name = "all"']
    for program in programs:
        lines.append(f"\n[programs.{program.name}]")
        for stage, text in program.texts.items():
            (folder / f"{program.name}.{stage}").write_text(text, encoding="utf-8")
            lines.append(f'{stage} = "{program.name}.{stage}"')
        lines += [f"{key} = {toml(value)}" for key, value in program.settings.items()]
    (folder / "shadervariants.toml").write_text("\n".join(lines) + "\n")
    (folder / "masks.txt").write_text("".join(f"{p.name}: {mask}\n" for p in programs for mask in p.masks))


def holds(nodes, node, mask):
    while node > 1:
        bit, off, on = nodes[node]
        node = on if mask >> bit & 1 else off
    return node == 1


def read_variants(out, programs):
    manifest = json.loads((out / "all.json").read_text())
    index = json.loads((out / "all_glsl/index.json").read_text())
    reflections, listings = ({(p["name"], p.get("target")): p for p in of["programs"]} for of in (manifest, index))
    for program in programs:
        for target in program.settings.get("targets", [None]):
            reflection, listing = reflections[program.name, target], listings[program.name, target]
            for mask in program.masks:
                files = next(v for v in listing["variants"] if v["mask"] == mask & listing["effect_bits"])
                texts = {stage: (out / "all_glsl" / files[stage]).read_text("utf-8") for stage in program.texts}
                interface = {
                    section: [
                        record for record in reflection[section] if holds(manifest["nodes"], record["node"], mask)
                    ]
                    for section in ("attributes", "uniforms", "blocks", "outputs")
                }
                yield Variant(program.name, target, mask, texts, interface)


def without_refused(programs, refusals):
    """The programs less their refused targets, and without those that have none left."""
    refused = {(refusal.program, refusal.target) for refusal in refusals}
    for program in programs:
        targets = [target for target in program.settings.get("targets", []) if (program.name, target) not in refused]
        if (program.name, None) in refused:
            continue
        if "targets" not in program.settings:
            yield program
        elif targets:
            yield replace(program, settings={**program.settings, "targets": targets})


def build(tool, folder: Path, programs):
    """The variants of all that builds green, and the first error of each program and target that does not."""
    if not programs:
        return [], []
    write_project(folder, programs)
    out = folder / "out"
    shutil.rmtree(out, ignore_errors=True)
    command = [tool, "build", folder, "-o", out, "-j1", "--errfmt", "json", "--glsl", "--masks", folder / "masks.txt"]
    done = subprocess.run(command, capture_output=True, text=True, errors="replace", check=False)
    if done.returncode == 0:
        return list(read_variants(out, programs)), []

    diagnostics = json.loads(done.stdout) if done.returncode == 1 and done.stdout.startswith("[") else []
    errors = [d for d in diagnostics if d["severity"] == "error"]
    blamed = {(e["program"], e.get("target")): e["message"] for e in reversed(errors) if e.get("program")}
    if blamed:
        # A red build writes nothing, so the rest is built again.
        refusals = [Refusal(*key, message) for key, message in blamed.items()]
        groups = [list(without_refused(programs, refusals))]
    elif len(programs) > 1:
        refusals, groups = [], [programs[: len(programs) // 2], programs[len(programs) // 2 :]]
    else:
        message = errors[0]["message"] if errors else f"exit status {done.returncode}: {done.stderr.strip()[:200]}"
        return [], [Refusal(programs[0].name, None, message, is_crash=not errors or "internal error" in message)]
    variants = []
    for group in groups:
        built, refused = build(tool, folder, group)
        variants += built
        refusals += refused
    return variants, refusals
