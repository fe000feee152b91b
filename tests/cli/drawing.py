"""Builds a project in a test's folder and draws its variants on Mesa."""

import json

import mesa
from harness import FolderTest

STAGES = ("vertex", "fragment")
PROGRAM = '[programs.p]\nvertex = "p.vert"\nfragment = "p.frag"\n'
VERTEX = "#version 330\nin vec2 at;\nvoid main() { gl_Position = vec4(at, 0.0, 1.0); }\n"


def render(shaders, interface, values=(), size=1):
    """Draws with `values` by name: numbers for a uniform or a block, or the arguments of mesa.texture."""
    values = dict(values)
    program = mesa.link(shaders, interface["attributes"])
    is_text = isinstance(shaders["vertex"], str)
    for uniform in interface["uniforms"]:
        at = mesa.location(program, uniform.get("gl_name", uniform["name"])) if is_text else uniform["location"]
        if "unit" in uniform and uniform["name"] in values:
            mesa.texture(uniform["unit"], *values[uniform["name"]])
            if is_text:
                mesa.upload(at, "int", [uniform["unit"]])
        elif uniform["name"] in values:
            mesa.upload(at, uniform["type"], values[uniform["name"]])
    if not is_text:
        mesa.gl("GetError")  # Mesa keeps no location for a uniform that a SPIR-V module does not use
    for block in interface["blocks"]:
        mesa.block(block["binding"], values[block["name"]])
        if is_text:
            index = mesa.gl("GetUniformBlockIndex", program, block["name"].encode())
            mesa.gl("UniformBlockBinding", program, index, block["binding"])
    return mesa.render(next(port["location"] for port in interface["attributes"] if port["name"] == "at"), size)


class ProjectTest(FolderTest):
    def build(self, project, *options, vertex=VERTEX, fragment="", status=0):
        """Returns the diagnostics. `project` is the file without its name; it gets program p unless it has one."""
        program = "" if "[programs" in project else PROGRAM
        self.write({"shadervariants.toml": f'name = "g"\n{project}\n{program}', "p.vert": vertex, "p.frag": fragment})
        return json.loads(self.tool("build", "--errfmt", "json", *options, status=status).stdout)

    def errors(self, project, **shaders):
        found = self.build(project, status=1, **shaders)
        return [(d["message"], d["when"]) for d in found if d["severity"] == "error"]

    def expand(self, mask="0", *options, stage="fragment", program="p"):
        return self.tool("expand", "g.shvpack", program, "--mask", str(mask), "--stage", stage, *options).stdout

    def reflect(self, mask="0", *options, program="p"):
        return json.loads(self.tool("reflect", "g.shvpack", program, "--mask", str(mask), *options).stdout)

    def manifest(self):
        return json.loads((self.folder / "g.json").read_text())

    def pixels(self, mask="0", *options, values=(), size=1):
        texts = {stage: self.expand(mask, *options, stage=stage) for stage in STAGES}
        return render(texts, self.reflect(mask, *options), values, size)

    def assert_close(self, got, wanted, tolerance=1e-5):
        self.assertEqual(len(got), len(wanted))
        for index, (one, other) in enumerate(zip(got, wanted)):
            if max(abs(a - b) for a, b in zip(one, other)) > tolerance:
                self.fail(f"pixel {index} is {one}, not {other}")
