"""Builds the runtime with Emscripten and draws the example in headless Chromium. Run it with scripts/test-web."""

import base64
import io
import re
import shutil
import sys
import unittest
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1] / "cli"))

from browser import open_page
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
</script><script src="out/page.js"></script>"""


class WebGl(FolderTest):
    def test_draws_the_same_pixels_as_mesa(self):
        # A copy, so that the compiler does not also see the host's other headers.
        shutil.copytree("/usr/include/glm", self.folder / "include/glm")
        options = [f"-DSHADERVARIANTS_HOST_TOOL={TOOL}", f"-DGLM_INCLUDE_DIR={self.folder / 'include'}"]
        self.run_command("emcmake", "cmake", "-S", SOURCE / "tests/web", "-B", "out", "-G", "Ninja", *options)
        self.run_command("cmake", "--build", "out")
        self.write({"page.html": PAGE})
        page = open_page(self.folder / "page.html", "--use-angle=swiftshader", "--enable-unsafe-swiftshader")
        log = re.search(r"(?s)<pre>(.*?)</pre>", page)[1]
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
