"""The `clustering-lab` command."""

import argparse
from pathlib import Path

from clustering_ui.compat.command import serve


def main() -> None:
    parser = argparse.ArgumentParser(prog="clustering-lab", description="Serve Clustering Lab.")
    parser.add_argument("--port", type=int, help="the port to serve on (default 8501)")
    port = parser.parse_args().port
    package = Path(__file__).parents[1]
    # A wheel carries the site inside this package; a checkout has it alongside.
    site = package / "site" if (package / "site").is_dir() else package.parent
    serve(site / "app.py", [] if port is None else ["--server.port", str(port)])
