"""The manual's examples run, its links lead somewhere, and it lists every public name."""

import re
import subprocess
import sys

import pytest

import clustering
from tests.browser import ROOT

DOCS = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
EXAMPLES = [
    pytest.param(code, id=path.name)
    for path in DOCS
    for code in re.findall(r"```python\n(.*?)```", path.read_text(encoding="utf-8"), re.DOTALL)
]


@pytest.mark.parametrize("code", EXAMPLES)
def test_example_runs(code):
    exec(code, {})


@pytest.mark.parametrize("path", DOCS, ids=lambda path: path.name)
def test_links_to_files_resolve(path):
    targets = re.findall(r"\]\(([\w./-]+\.\w+)(?:#[\w-]+)?\)", path.read_text(encoding="utf-8"))
    assert [target for target in targets if not (path.parent / target).exists()] == []


def test_the_readme_lists_every_page_of_the_manual():
    readme = DOCS[0].read_text(encoding="utf-8")
    assert [path.name for path in DOCS[1:] if f"docs/{path.name}" not in readme] == []


def test_the_api_page_names_every_public_function():
    text = (ROOT / "docs" / "api.md").read_text(encoding="utf-8")
    assert [name for name in clustering.__all__ if name.islower() and name not in text] == []


def test_importing_loads_only_what_is_used():
    code = (
        "import sys, clustering; assert 'numpy' not in sys.modules; clustering.kmeans;"
        "assert not {'pandas', 'sklearn', 'streamlit', 'plotly'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", code], cwd=ROOT, check=True)
