import os
from urllib.parse import urlsplit

from tests.browser import serve
from tests.journeys import upload_and_download


def test_nothing_is_asked_for_outside_the_prefix(new_lab):
    environment = os.environ | {"STREAMLIT_SERVER_BASE_URL_PATH": "clustering"}
    with serve(prefix="/clustering", env=environment) as server:
        lab, paths = new_lab(url=server.url), set()
        lab.page.on("request", lambda request: paths.add(urlsplit(request.url).path))
        upload_and_download(lab.open("/results"))
        assert len(lab.clusters("scatter")) == 3
        assert {path.split("/")[1] for path in paths if path.startswith("/")} == {"clustering"}
