"""Does on Mesa the jobs in a JSON list on standard input, and prints a line of JSON for each.

A job has `texts` by stage, and the `attributes` and `outputs` to bind before the link; `core` asks for a core profile.
With a `scene` it also draws. Each of the scene's `inputs` has a `role`, a `gl_name`, `values`, and maybe the `location`
that it must have or a `binding`. The result has a `complaint`, or `pictures`: one for each of the scene's `outputs`.
"""

import json
import signal
import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "cli"))
import mesa

PICTURE_SIZE = 2
CPU_SECONDS = 5  # for a job; on a few of piglit's tests Mesa would go on for minutes and take gigabytes


def find(function, program, item):
    """Where the driver has put an attribute or a uniform; -1 if nothing reads it."""
    at = mesa.gl(function, program, item["gl_name"].encode())
    if at != -1 and item.get("location", at) != at:
        raise mesa.Rejected(f"{item['role']} '{item['gl_name']}' is at {at}, and reflected at {item['location']}")
    return at


def draw(program, scene):
    attributes = {}
    for item in scene["inputs"]:
        if item["role"] == "attribute":
            if (at := find("GetAttribLocation", program, item)) != -1:
                attributes.update(enumerate(item["values"], at))
        elif item["role"] == "uniform":
            mesa.upload(find("GetUniformLocation", program, item), item["type"], item["values"])
        elif item["role"] == "sampler":
            units = range(item["binding"], item["binding"] + len(item["values"]))
            for unit, texture in zip(units, item["values"]):
                mesa.texture(unit, *texture)
            at = find("GetUniformLocation", program, item)
            if not item["is_bound_by_text"]:
                mesa.upload(at, "int", units)
        else:
            mesa.block(item["binding"], item["values"])
            index = mesa.gl("GetUniformBlockIndex", program, item["gl_name"].encode())
            if index != -1 and not item["is_bound_by_text"]:
                mesa.gl("UniformBlockBinding", program, index, item["binding"])
    return mesa.render_outputs(attributes, PICTURE_SIZE, scene["outputs"])


def do(job):
    try:
        program = mesa.link(job["texts"], job.get("attributes", ()), job.get("outputs", ()), job.get("core", False))
        return {"pictures": draw(program, job["scene"])} if "scene" in job else {}
    except mesa.Rejected as rejection:
        return {"complaint": str(rejection) or "no log"}
    finally:
        mesa.clean_up()


if __name__ == "__main__":
    for job in json.load(sys.stdin):
        signal.setitimer(signal.ITIMER_PROF, CPU_SECONDS)  # its signal ends the process
        print(json.dumps(do(job)), flush=True)
