"""What the tests of the built executable share."""

import os
import subprocess
import tempfile
import unittest
from pathlib import Path

SOURCE = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ.get("SHV_BUILD_DIR", SOURCE / "build"))
TOOL = BUILD / "bin/shadervariants"


class FolderTest(unittest.TestCase):
    """Each test has a fresh folder with a space in its path, in which its commands run."""

    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory(prefix="shv test ")))

    def write(self, files):
        for name, text in files.items():
            (self.folder / name).parent.mkdir(parents=True, exist_ok=True)
            (self.folder / name).write_bytes(text if isinstance(text, bytes) else text.encode())

    def run_command(self, *command, status=0, **options):
        done = subprocess.run(
            command, cwd=self.folder, capture_output=True, text=True, errors="replace", check=False, **options
        )
        self.assertEqual(done.returncode, status, done.stdout + done.stderr)
        return done

    def tool(self, *arguments, **options):
        return self.run_command(TOOL, *arguments, **options)

    def contents(self, folder):
        top = self.folder / folder
        return {str(path.relative_to(top)): path.read_bytes() for path in top.rglob("*") if path.is_file()}
