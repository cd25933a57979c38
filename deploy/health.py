"""The image's health check: fails unless the server answers on its own port and prefix."""

import os
import sys
from http.client import OK, HTTPConnection
from pathlib import PurePosixPath

prefix = os.environ.get("STREAMLIT_SERVER_BASE_URL_PATH", "")
# Unlike urllib, this ignores the HTTP_PROXY that an engine may put in every container.
connection = HTTPConnection("127.0.0.1", int(os.environ["STREAMLIT_SERVER_PORT"]), timeout=8)
connection.request("GET", str(PurePosixPath("/", prefix, "_stcore/health")))
sys.exit(connection.getresponse().status != OK)
