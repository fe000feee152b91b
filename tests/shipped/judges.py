"""The judges of the shipped text. Mesa must link it and draw what the source draws; WebGL must link it too.

The source is fed by name, and the shipped text as a game feeds it: by the reflected locations, units and bindings.
"""

import re
import sys
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path

import building
import drivers
from sample import LIMITS, STAGES
from versions import VERSIONS

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "cli"))
import browser

SECTIONS = {"attribute": "attributes", "uniform": "uniforms", "sampler": "uniforms", "block": "blocks"}
NUMBERS = {"attribute": "location", "uniform": "location", "sampler": "unit", "block": "binding"}
# A lost term moves a pixel by 1/64 or more, and a lost precision by about 0.5. On llvmpipe, what the source itself
# calls lowp or mediump is rounded too.
TOLERANCES = {"softpipe": 0.005, "softpipe without layouts": 0.005, "llvmpipe": 0.1}
PARTICULARS = re.compile(r"""[`'"][^`'"]*['"]|\w*\d[\w.:]*|(?<=uniform )\w+|(?<=stage: )\w+|(?<=unexpected ).*""")
OLD_WORDS = re.compile(r"\b(attribute|varying|gl_FragColor|gl_FragData|(texture|shadow)(2D|Cube)\w*)\b")


@dataclass
class Difference:
    program: str
    target: str | None
    mask: int | None
    judge: str
    said: str

    @property
    def kind(self):
        """The same for differences that are worded alike."""
        first = re.split(r"\n| \| ", self.said)[0]
        return f"{self.judge}: {PARTICULARS.sub('_', first)}"


class Unreflected(Exception):
    """The reflection does not let a game feed the variant."""


def as_program(name, sample):
    effects = {
        effect.name: {"bit": effect.bit, "mode": effect.mode} | ({"values": effect.values} if effect.values else {})
        for effect in sample.effects
    }
    targets = {"targets": [target.name for target in sample.targets]} if sample.targets else {}
    texts = {stage: sample.text(stage) for stage in STAGES}
    return building.Program(name, texts, {**targets, "effects": effects, **sample.settings}, sample.masks)


def live_inputs(sample, mask):
    return [item for item in sample.inputs if mask in item.when.masks]


def live_outputs(sample, mask):
    return [(name, location) for name, location, when in sample.outputs if mask in when.masks]


def scene_input(item, **more):
    return {"role": item.role, "gl_name": item.name, "type": item.type, "values": item.values, **more}


def source_job(sample, mask):
    inputs, binding = [], 0
    for item in live_inputs(sample, mask):
        inputs.append(scene_input(item, binding=binding, is_bound_by_text=False))
        binding += {"sampler": len(item.values), "block": 1}.get(item.role, 0)
    outputs = live_outputs(sample, mask)
    return {
        "texts": {stage: sample.source(stage, mask) for stage in STAGES},
        "outputs": [{"name": name, "location": at} for name, at in outputs if not name.startswith("gl_")],
        "scene": {"inputs": inputs, "outputs": [location for _, location in outputs]},
    }


def record_of(item, variant, version):
    record = next((r for r in variant.records(SECTIONS[item.role]) if r["name"] == item.name), None)
    if record is None:
        raise Unreflected(f"{item.role} '{item.name}' is missing or said to be unused")
    key = NUMBERS[item.role]
    if item.number not in (None, record[key]):
        raise Unreflected(f"{item.role} '{item.name}' has {key} {record[key]}, not its own {item.number}")
    limit = {"attribute": LIMITS["attributes"], "uniform": 1024, "sampler": version.units, "block": 24}[item.role]
    size = len(item.values) if item.role in ("attribute", "sampler") else 1
    is_only_a_handle = item.role == "uniform" and version.name in ("100", "300 es")
    if record[key] + size > limit and not is_only_a_handle:
        raise Unreflected(f"{item.role} '{item.name}' at {key} {record[key]} is past the limit of {limit}")
    return record


def effect_inputs(sample, variant):
    for record in variant.records("uniforms"):
        if "effect_bit" in record:
            values = [variant.mask >> record["effect_bit"] & 1]
        elif record["name"] == sample.settings.get("dynamic_mask"):
            values = [variant.mask]
        else:
            continue
        yield {"role": "uniform", "gl_name": record.get("gl_name", record["name"]), "type": "int", "values": values}


def shipped_job(sample, variant, version, driver):
    # What the text itself says on this driver, by the table in docs/manifest.md. The runtime sets the rest.
    has_layouts = driver != "softpipe without layouts"
    has_locations = version.at_least(430, 310) or (has_layouts and not version.is_es)
    has_bindings = version.at_least(420, 310) or (has_layouts and version.at_least(140))
    inputs = list(effect_inputs(sample, variant))
    for item in live_inputs(sample, variant.mask):
        record = record_of(item, variant, version)
        fed = scene_input(item, gl_name=record.get("gl_name", item.name))
        if record.get("location", -1) >= 0 and (has_locations or item.role == "attribute"):
            fed["location"] = record["location"]
        if item.role in ("sampler", "block"):
            fed.update(binding=record[NUMBERS[item.role]], is_bound_by_text=has_bindings and "." not in item.name)
        inputs.append(fed)
    return {
        "texts": variant.texts,
        "core": version.at_least(330),
        "attributes": variant.records("attributes"),
        "outputs": [] if version.is_legacy else variant.records("outputs"),
        "scene": {"inputs": inputs, "outputs": [location for _, location in live_outputs(sample, variant.mask)]},
    }


def drivers_for(sample, variant, version):
    """softpipe draws everything. The others see one mask, where they can show something that it cannot."""
    yield "softpipe"
    if variant.mask == sample.masks[-1]:
        if version.is_es and sample.shows_precision:
            yield "llvmpipe"
        if not version.is_es and version.number < 420:
            yield "softpipe without layouts"


def faults_in_text(sample, variant, version):
    """What Mesa lets pass."""
    text = "\n".join(variant.texts.values())
    if version.at_least(330) and (found := OLD_WORDS.search(text)):
        yield f"it says '{found[0]}', which a strict core profile refuses"
    for name, masks in sample.uncalled:
        if variant.mask in masks and re.search(rf"\b{name}\b", text):
            yield f"it has '{name}', which nothing calls"


def compare_pictures(drawn, wanted, tolerance):
    """Says where they first differ, if they do."""
    for output, (picture, wanted_picture) in enumerate(zip(drawn, wanted, strict=True)):
        for pixel, wanted_pixel in zip(picture, wanted_picture):
            if not all(abs(one - other) <= tolerance for one, other in zip(pixel, wanted_pixel)):
                got, due = ([round(channel, 3) for channel in colour] for colour in (pixel, wanted_pixel))
                return f"other pixels\npicture {output} has {got}, and the source's has {due}"
    return ""


def judge_variants(samples, variants):
    """The differences of built variants from their samples, which are given by program name."""
    keys = [(name, mask) for name, sample in samples.items() for mask in sample.masks]
    sources = dict(zip(keys, drivers.run("softpipe", [source_job(samples[name], mask) for name, mask in keys])))
    differences = [
        Difference(name, None, mask, "the generator is wrong, since Mesa refuses the source", result["complaint"])
        for (name, mask), result in sources.items()
        if "complaint" in result
    ]

    def report(variant, judge, said):
        if said:
            differences.append(Difference(variant.program, variant.target, variant.mask, judge, said))

    jobs, for_webgl = defaultdict(list), []
    for variant in variants:
        sample = samples[variant.program]
        version = VERSIONS[variant.target] if variant.target else sample.version
        for fault in faults_in_text(sample, variant, version):
            report(variant, "text", fault)
        if version.name in ("100", "300 es"):
            for_webgl.append(variant)
        try:
            for driver in drivers_for(sample, variant, version):
                job = shipped_job(sample, variant, version, driver)
                jobs[driver].append((variant, job))
        except Unreflected as fault:
            report(variant, "reflection", str(fault))

    faulted = set()  # a variant's first fault on Mesa is enough
    for driver in TOLERANCES:
        fresh = [(variant, job) for variant, job in jobs[driver] if id(variant) not in faulted]
        for (variant, _), result in zip(fresh, drivers.run(driver, [job for _, job in fresh])):
            wanted = sources[variant.program, variant.mask].get("pictures")
            said = (
                result.get("complaint") or wanted and compare_pictures(result["pictures"], wanted, TOLERANCES[driver])
            )
            report(variant, driver, said)
            if said:
                faulted.add(id(variant))
    logs = browser.link([{"texts": v.texts, "attributes": v.records("attributes")} for v in for_webgl])
    for variant, log in zip(for_webgl, logs):
        report(variant, "WebGL", log.strip("\n\0"))
    return differences


def judge(tool, folder, samples):
    """Builds samples, given by program name; returns their differences and the variants that were judged."""
    variants, refusals = building.build(tool, folder, [as_program(name, sample) for name, sample in samples.items()])
    refused = [Difference(r.program, r.target, None, "the tool refuses it", r.message) for r in refusals]
    return refused + judge_variants(samples, variants), variants
