"""Builds the runtime with Emscripten and runs it in headless Chromium. Run it with scripts/test-web."""

import base64
import io
import re
import shutil
import sys
import unittest
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1] / "cli"))

from browser import SOFTWARE_WEBGL, open_page
from harness import BUILD, SOURCE, TOOL, FolderTest
from PIL import Image, ImageChops, ImageStat

PAGE = """<canvas></canvas><pre></pre><script>
const say = (line) => document.querySelector("pre").append(line + "\\n");
var Module = {print: say, printErr: say};
window.onerror = say;
function show(pixels, width) {
  const copy = Object.assign(document.createElement("canvas"), {width, height: pixels.length / 4 / width});
  copy.getContext("2d").putImageData(new ImageData(new Uint8ClampedArray(pixels), width), 0, 0);
  say(copy.toDataURL());
}
</script>"""
# A query's result arrives only between turns of the event loop. Each frame is a script that loads the next, which also
# keeps the page from counting as loaded.
FRAME = """if (Module._frame() || (timings.length && (Module._start(timings.shift()), true)))
  document.head.append(Object.assign(document.createElement("script"), {src: "frame.js?" + ++count}));"""
TIMINGS = {"automatic": 0, "queries": 1, "finish": 2}


class WebGl(FolderTest):
    def test_in_chromium(self):
        # A copy, so that the compiler does not also see the host's other headers.
        shutil.copytree("/usr/include/glm", self.folder / "include/glm")
        options = [f"-DSHADERVARIANTS_HOST_TOOL={TOOL}", f"-DGLM_INCLUDE_DIR={self.folder / 'include'}"]
        self.run_command("emcmake", "cmake", "-S", SOURCE / "tests/web", "-B", "out", "-G", "Ninja", *options)
        self.run_command("cmake", "--build", "out")
        for check in (self.check_the_picture, self.check_the_cost_benchmark):
            with self.subTest(check.__name__):
                check()

    def log_of(self, scripts):
        self.write({"page.html": PAGE + scripts})
        return re.search(r"(?s)<pre>(.*?)</pre>", open_page(self.folder / "page.html", *SOFTWARE_WEBGL))[1]

    def check_the_cost_benchmark(self):
        self.write({"frame.js": FRAME})
        start = f"var count = 0, timings = {list(TIMINGS.values())}; Module._start(timings.shift());"
        log = self.log_of(f"<script src=out/cost.js></script><script>{start}</script><script src=frame.js></script>")
        print(log)
        runs = re.findall(r"(?m)^baseline (\S+) cost (\S+) gl_error 0 $", log)
        self.assertEqual(len(runs), len(TIMINGS), log)
        for baseline, cost in runs:
            # The effect is nearly all the work, so a timer that sees the GPU at all gives it most of the frame.
            self.assertGreater(float(cost), float(baseline) / 2, log)

    def check_the_picture(self):
        log = self.log_of("<script src=out/page.js></script>")
        self.assertRegex(log[:2000], "^target 300 es\ndata:image/png")
        web = Image.open(io.BytesIO(base64.b64decode(log.split(",")[1]))).transpose(Image.FLIP_TOP_BOTTOM)
        web.save(BUILD / "webgl.png")

        self.run_command(BUILD / "bin/demo", "--picture", "mesa.png")
        with Image.open(self.folder / "mesa.png") as mesa:
            difference = ImageChops.difference(web.convert("RGB"), mesa.convert("RGB"))
        mean = max(ImageStat.Stat(difference).mean)
        close = sum(max(pixel) <= 8 for pixel in difference.getdata()) / (web.width * web.height)
        print(f"mean difference {mean:.2f} of 255; {close:.2%} of the pixels within 8")
        # The two rasterisers differ at edges and in which mipmap they choose.
        self.assertLess(mean, 1)
        self.assertGreater(close, 0.98)


if __name__ == "__main__":
    unittest.main()
