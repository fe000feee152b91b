import unittest

from harness import BUILD, SOURCE, FolderTest
from PIL import Image, ImageChops, ImageStat


def distance(one, other):
    return max(ImageStat.Stat(ImageChops.difference(one, other)).mean)


class Demo(FolderTest):
    def test_draws_the_picture_in_the_readme(self):
        self.run_command(BUILD / "bin/demo", "--picture", "drawn.png")
        with Image.open(self.folder / "drawn.png") as drawn, Image.open(SOURCE / "docs/example.png") as shown:
            self.assertLess(distance(drawn.convert("RGB"), shown), 0.5)
            self.run_command(BUILD / "bin/demo", "--es-picture", "es.png")
            self.assertLess(distance(drawn, self.enterContext(Image.open(self.folder / "es.png"))), 0.5)
            panels = [drawn.crop((x, y, x + 360, y + 240)) for y in (0, 240) for x in (0, 360, 720)]
        for before, after in zip(panels, panels[1:]):
            self.assertGreater(distance(before, after), 1)


if __name__ == "__main__":
    unittest.main()
