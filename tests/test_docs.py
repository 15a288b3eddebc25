"""The manual's examples run, its links work and its reference is complete. A page's blocks share a namespace."""

import re
import runpy
import subprocess
import sys
from types import SimpleNamespace

import pytest

from support import ROOT
from support.ray_sandbox import run_with_real_ray

EXTRAS = {"trl": "trl", "rllib": "torch", "openreward": "openreward"}
DOCS = ROOT / "docs"
PAGES = [ROOT / "README.md", *sorted(DOCS.rglob("*.md"))]
TRAINS = DOCS / "trl.md"  # tests/trainers runs its examples, on a tiny model


def examples(page):
    return "\n".join(re.findall(r"^```python\n(.*?)^```", page.read_text(encoding="utf-8"), re.DOTALL | re.MULTILINE))


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text(encoding="utf-8"), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


def name(page):
    return str(page.relative_to(ROOT))


@pytest.mark.parametrize("page", [page for page in PAGES if examples(page) and page != TRAINS], ids=name)
def test_examples_run(page, mirror, tmp_path):
    for extra, module in (EXTRAS | {"skyrl": "skyrl_gym"}).items():  # .ci/skyrl runs that page
        if re.search(rf"(import|from|wrappers\.) ?{extra}", examples(page)):
            pytest.importorskip(module, reason=f"the extra {extra!r} is not installed")
    script = tmp_path / "example.py"
    script.write_text(examples(page), encoding="utf-8")
    if re.search(r'"ray"|RayPool|\bray\b|rllib', examples(page)):
        done = run_with_real_ray([sys.executable, script], cwd=tmp_path)
    else:
        done = subprocess.run([sys.executable, script], cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr


@pytest.mark.parametrize("page", PAGES, ids=name)
def test_links_lead_somewhere(page):
    prose = re.sub(r"```.*?```|`[^`\n]*`", "", page.read_text(encoding="utf-8"), flags=re.DOTALL)
    targets = re.findall(r"\]\((?!https?:)([^)#\s]+\.(?:md|png|svg|py))[^)]*\)", prose)
    assert [target for target in targets if not (page.parent / target).exists()] == []


@pytest.mark.parametrize("page", PAGES, ids=name)
def test_links_to_sections_lead_somewhere(page):
    links = re.findall(r"\]\(([\w./]+\.md|)#([\w-]+)\)", page.read_text(encoding="utf-8"))
    assert [link for link in links if link[1] not in anchors(page.parent / link[0] if link[0] else page)] == []


def test_the_index_links_to_every_page():
    index = (DOCS / "README.md").read_text(encoding="utf-8")
    pages = [str(page.relative_to(DOCS)) for page in (*DOCS.glob("*.md"), *DOCS.glob("environments/*.md"))]
    assert [page for page in pages if f"]({page})" not in index] == ["README.md"]


@pytest.fixture(scope="module")
def reference():
    for extra, module in EXTRAS.items():
        pytest.importorskip(module, reason=f"the extra {extra!r} is not installed")
    return SimpleNamespace(**runpy.run_path(str(DOCS / "make_reference.py")))


def test_the_reference_is_current(reference):
    is_current = reference.PAGE.read_text(encoding="utf-8") == reference.page()
    assert is_current, "docs/reference.md is out of date. Run: python docs/make_reference.py"


def test_public_names_document_every_parameter(reference):
    public = [
        thing for section in reference.public().values() for thing in section.values() if reference.is_code(thing)
    ]
    missing = []
    for thing in (*public, *(function for owner in public for _, function in reference.members(owner))):
        if not reference.description(thing):
            missing.append(f"{thing.__qualname__} has no docstring")
        said = reference.meanings(thing)
        names = [name.lstrip("*") for name, _, _ in reference.parameters(thing)]
        missing += [f"{thing.__qualname__} doesn't explain {name}" for name in names if not said.get(name)]
    assert not missing, "\n".join(missing)
