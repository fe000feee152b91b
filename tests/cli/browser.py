"""Headless Chromium."""

import os
import subprocess
import tempfile

QUIET = "--disable-quic --no-first-run --disable-background-networking --disable-component-update --disable-sync"


def open_page(path, *options):
    """The page's HTML once its scripts have run."""
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as profile:
        command = ["chromium", "--headless", *QUIET.split(), f"--user-data-dir={profile}", "--dump-dom", *options]
        if os.geteuid() == 0:
            command.append("--no-sandbox")
        done = subprocess.run([*command, path.as_uri()], capture_output=True, text=True, check=True, timeout=300)
    return done.stdout
