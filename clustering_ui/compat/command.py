"""Streamlit's own command, called from ours."""

from pathlib import Path

from streamlit.web import cli


def serve(app: Path, options: list[str]) -> None:
    """Unlike `App.run()`, the command reads the config.toml that lies beside the app."""
    cli.main(["run", str(app), *options], prog_name="streamlit")
