"""gltf.py PACKAGE OUT: take the shader strings out of the viewer's bundle."""

import json
import re

from common import describe, out, pkg

js = (pkg / "dist/gltf-viewer.module.js").read_text()
variables = dict(re.findall(r'shaderSources\.set\("([\w.]+)", (\w+)\)', js))


def write(name: str, source: str, prefix: str = "") -> None:
    text = json.loads(re.findall(rf'^var {variables[source]} = (".*");', js, re.M)[0])
    (out / name).write_text(prefix + text + "\n")
    for include in re.findall(r"#include <(.+?)>", text):
        write(include, include)


write("main.vert", "primitive.vert", "#version 300 es\n")
write("main.frag", "pbr.frag", "#version 300 es\n")

defines = {name: str(i) for i, name in enumerate(re.findall(r'shaderDefine: "(\w+)"', js))}
defines.update(
    DEBUG="DEBUG_NONE",
    ALPHAMODE_OPAQUE="0",
    ALPHAMODE_MASK="1",
    ALPHAMODE_BLEND="2",
    ALPHAMODE="ALPHAMODE_MASK",
    HAS_POSITION_VEC3="1",
    LIGHT_COUNT="4",
    WEIGHT_COUNT="2",
    NUM_VERTICIES="1024",
    MORPH_TARGET_POSITION_OFFSET="0",
    HAS_JOINTS_0_VEC4="1",
    HAS_WEIGHTS_0_VEC4="1",
    HAS_MORPH_TARGETS="1",
    HAS_MORPH_TARGET_POSITION="1",
)
effects = """
    HAS_NORMAL_VEC3 HAS_TEXCOORD_0_VEC2 MATERIAL_METALLICROUGHNESS USE_IBL HAS_BASE_COLOR_MAP USE_PUNCTUAL
    HAS_NORMAL_MAP HAS_METALLIC_ROUGHNESS_MAP HAS_TANGENT_VEC4 HAS_OCCLUSION_MAP HAS_EMISSIVE_MAP
    TONEMAP_KHR_PBR_NEUTRAL USE_SKINNING HAS_COLOR_0_VEC4 USE_MORPHING HAS_TEXCOORD_1_VEC2 LINEAR_OUTPUT
    MATERIAL_UNLIT MATERIAL_CLEARCOAT MATERIAL_TRANSMISSION MATERIAL_VOLUME MATERIAL_IOR MATERIAL_SPECULAR
    MATERIAL_SHEEN MATERIAL_EMISSIVE_STRENGTH HAS_BASECOLOR_UV_TRANSFORM MATERIAL_IRIDESCENCE MATERIAL_ANISOTROPY
    MATERIAL_DISPERSION MATERIAL_DIFFUSE_TRANSMISSION MATERIAL_SPECULARGLOSSINESS HAS_COLOR_0_VEC3 TONEMAP_ACES_HILL
    HAS_NORMAL_UV_TRANSFORM HAS_CLEARCOAT_NORMAL_MAP HAS_TRANSMISSION_MAP HAS_THICKNESS_MAP HAS_SHEEN_COLOR_MAP
    HAS_DIFFUSE_MAP NOT_TRIANGLE"""
rules = [
    "MATERIAL_METALLICROUGHNESS || MATERIAL_SPECULARGLOSSINESS",
    "!(MATERIAL_METALLICROUGHNESS && MATERIAL_SPECULARGLOSSINESS)",
    "!(HAS_COLOR_0_VEC3 && HAS_COLOR_0_VEC4)",
    "!(TONEMAP_KHR_PBR_NEUTRAL && TONEMAP_ACES_HILL)",
    "!HAS_BASECOLOR_UV_TRANSFORM || HAS_BASE_COLOR_MAP",
    "!HAS_NORMAL_UV_TRANSFORM || HAS_NORMAL_MAP",
    "!HAS_DIFFUSE_MAP || MATERIAL_SPECULARGLOSSINESS",
]
describe("gltf", "npm @khronosgroup/gltf-viewer@1.1.0", "Apache-2.0", defines, effects, rules)
