"""Runs the Python examples of the README and the manual. The blocks of a page share a namespace."""

import re
import subprocess
import sys

import pytest

from support import ROOT
from support.ray_sandbox import run_with_real_ray

EXTRAS = {"trl": "trl", "rllib": "torch", "openreward": "openreward"}
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]


def examples(page):
    return "\n".join(re.findall(r"^```python\n(.*?)^```", page.read_text(encoding="utf-8"), re.DOTALL | re.MULTILINE))


def name(page):
    return str(page.relative_to(ROOT))


@pytest.mark.parametrize("page", [page for page in PAGES if examples(page)], ids=name)
def test_examples_run(page, mirror, tmp_path):
    for extra, module in EXTRAS.items():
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
