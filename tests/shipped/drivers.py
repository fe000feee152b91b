"""Mesa's drivers. Mesa reads its settings once, so each driver works in a process of its own: painter.py."""

import json
import os
import signal
import subprocess
import sys
from pathlib import Path

# softpipe compiles no machine code, so its first draw is about a hundred times faster than llvmpipe's. It ignores
# precisions, and lacks parts of GL 4.5, but none that the generator uses.
SOFTPIPE = {
    "GALLIUM_DRIVER": "softpipe",
    "DRAW_USE_LLVM": "0",
    "MESA_GL_VERSION_OVERRIDE": "4.5",
    "MESA_GLSL_VERSION_OVERRIDE": "450",
}
ENVIRONMENTS = {
    "softpipe": SOFTPIPE,
    # Like macOS, it takes the other side of the text's tests for locations and bindings.
    "softpipe without layouts": {
        **SOFTPIPE,
        "MESA_EXTENSION_OVERRIDE": "-GL_ARB_explicit_uniform_location -GL_ARB_shading_language_420pack",
    },
    # It works out lowp and mediump in 16 bits.
    "llvmpipe": {"GALLIUM_DRIVER": "llvmpipe", "LP_NUM_THREADS": "0", "GALLIVM_PERF": "nopt"},
}


def run(driver, jobs):
    """The result of each of painter.py's jobs."""
    results = []
    while len(results) < len(jobs):
        done = subprocess.run(
            [sys.executable, "-B", Path(__file__).with_name("painter.py")],
            input=json.dumps(jobs[len(results) :]),
            env={**os.environ, **ENVIRONMENTS[driver]},
            capture_output=True,
            text=True,
            check=False,
        )
        if done.returncode > 0:
            raise RuntimeError(f"{driver}: {done.stderr}")
        results += map(json.loads, done.stdout.splitlines())
        if done.returncode < 0 and len(results) < len(jobs):
            results.append({"complaint": f"the driver died: {signal.strsignal(-done.returncode)}"})
    return results
