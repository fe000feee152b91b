"""Headless Chromium."""

import html
import json
import os
import re
import subprocess
import tempfile
from pathlib import Path

QUIET = "--disable-quic --no-first-run --disable-background-networking --disable-component-update --disable-sync"
SOFTWARE_WEBGL = ("--use-angle=swiftshader", "--enable-unsafe-swiftshader")
# Every question waits for the GPU process, so all programs are sent before the first is asked about.
LINK_SCRIPT = """
const contexts = ["webgl", "webgl2"].map(name => document.createElement("canvas").getContext(name));
for (const gl of contexts) gl.getSupportedExtensions().forEach(name => gl.getExtension(name));

function send({texts, attributes}) {
  const gl = contexts[/#version 300/.test(texts.vertex) ? 1 : 0], program = gl.createProgram();
  const shaders = Object.entries(texts).map(([stage, text]) => {
    const shader = gl.createShader(stage == "vertex" ? gl.VERTEX_SHADER : gl.FRAGMENT_SHADER);
    gl.shaderSource(shader, text);
    gl.compileShader(shader);
    gl.attachShader(program, shader);
    return shader;
  });
  for (const port of attributes) gl.bindAttribLocation(program, port.location, port.gl_name ?? port.name);
  gl.linkProgram(program);
  return {gl, program, shaders};
}

function complaint({gl, program, shaders}) {
  if (gl.getProgramParameter(program, gl.LINK_STATUS)) return "";
  const failed = shaders.find(shader => !gl.getShaderParameter(shader, gl.COMPILE_STATUS));
  return (failed ? gl.getShaderInfoLog(failed) : gl.getProgramInfoLog(program)) || "no link, and no log";
}

document.querySelector("pre").textContent = JSON.stringify(programs.map(send).map(complaint));
"""


def open_page(path, *options):
    """The page's HTML once its scripts have run."""
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as profile:
        command = ["chromium", "--headless", *QUIET.split(), f"--user-data-dir={profile}", "--dump-dom", *options]
        if os.geteuid() == 0:
            command.append("--no-sandbox")
        done = subprocess.run([*command, path.as_uri()], capture_output=True, text=True, check=True, timeout=300)
    return done.stdout


def link(programs):
    """WebGL's complaint about each {"texts": by stage, "attributes": as reflected}; it is empty if that links."""
    if not programs:
        return []
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "link.js").write_text(f"const programs = {json.dumps(programs)};{LINK_SCRIPT}")
        Path(folder, "link.html").write_text("<pre></pre><script src=link.js></script>")
        page = open_page(Path(folder, "link.html"), *SOFTWARE_WEBGL)
    answer = re.search(r"<pre>(.+)</pre>", page, re.S)
    if not answer:
        raise RuntimeError("Chromium has no WebGL")
    return json.loads(html.unescape(answer[1]))
