"""The `clustering-lab` command."""

import argparse
from pathlib import Path

from streamlit.web import cli


def main() -> None:
    parser = argparse.ArgumentParser(prog="clustering-lab", description="Serve Clustering Lab.")
    parser.add_argument("--port", type=int, help="the port to serve on (default 8501)")
    port = parser.parse_args().port
    package = Path(__file__).parents[1]
    # A wheel carries the site inside this package; a checkout has it alongside.
    site = package / "site" if (package / "site").is_dir() else package.parent
    # Unlike `App.run()`, Streamlit's own command reads the config.toml that lies beside the app.
    options = [] if port is None else ["--server.port", str(port)]
    cli.main(["run", str(site / "app.py"), *options], prog_name="streamlit")
