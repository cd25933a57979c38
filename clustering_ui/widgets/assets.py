"""The one static route: plotly.js, our ES modules and the figure templates."""

import gzip
import hashlib
import json
from functools import cache
from importlib.metadata import version
from importlib.resources import files
from pathlib import Path

import streamlit as st
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from clustering_ui.figures.theme import TEMPLATES

PACKAGE = Path(__file__).parents[1]
PLOTLY = "plotly.min.js"


@cache
def _modules() -> dict[str, bytes]:
    """The modules of every static/ folder. The browser sees them as one folder."""
    templates = f"export default {json.dumps(TEMPLATES)};".encode()
    own = {path.name: path.read_bytes() for path in sorted(PACKAGE.glob("*/static/*.js"))}
    return own | {"templates.js": templates}


@cache
def _version() -> str:
    """Changes with the content, so browsers may keep every file for good."""
    content = b"".join([version("plotly").encode(), *_modules().values()])
    return hashlib.sha256(content).hexdigest()[:12]


@cache
def styles() -> str:
    """Every style sheet. Those of widgets come first, so that a page's own can override them."""
    sheets = sorted(PACKAGE.rglob("*.css"), key=lambda path: ("widgets" not in path.parts, path))
    return "".join(path.read_text(encoding="utf-8") for path in sheets)


def plotly_source() -> bytes:
    return files("plotly").joinpath("package_data", PLOTLY).read_bytes()


@cache
def compressed(name: str) -> bytes:
    """Compressed once, rather than once for each student."""
    return gzip.compress(plotly_source() if name == PLOTLY else _modules()[name], 6)


def _root() -> str:
    # Custom routes do not follow server.baseUrlPath by themselves.
    prefix = str(st.get_option("server.baseUrlPath")).strip("/")
    return f"/{prefix}/lab" if prefix else "/lab"


def url_of(name: str) -> str:
    return f"{_root()}/{_version()}/{name}"


def _serve(request: Request) -> Response:
    name = request.path_params["name"]
    if name != PLOTLY and name not in _modules():
        return Response(status_code=404)
    headers = {"Cache-Control": "public, max-age=31536000, immutable", "Vary": "Accept-Encoding"}
    if "gzip" not in request.headers.get("accept-encoding", ""):
        return Response(gzip.decompress(compressed(name)), 200, headers, "text/javascript")
    return Response(
        compressed(name), 200, headers | {"Content-Encoding": "gzip"}, "text/javascript"
    )


def route() -> Route:
    return Route(_root() + "/{version}/{name}", _serve)
