import subprocess
import sys
from dataclasses import replace

import pytest
from huggingface_hub import constants

from math_gym import DataError
from math_gym.data import _download, discover, fetch
from support.hub import REVISION, point_downloads_at, refusing_url, serve_hub

CONTENT = b'[{"problem": "1 + 1", "answer": "2"}]'


@pytest.fixture
def hub(monkeypatch, tmp_path, no_downloads):
    with serve_hub(monkeypatch, tmp_path) as server:
        yield server


@pytest.fixture(params=["hub", "github"])
def source(request, hub):
    add = hub.add_hub_file if request.param == "hub" else hub.add_github_file
    return add("owner/repo", "data/rows.json", CONTENT)


def assert_fails_helpfully(source, cause):
    with pytest.raises(DataError, match=cause) as caught:
        fetch(source)
    for part in (str(source), f"DIR/owner/repo/{source.path}", "MATH_GYM_DATA", 'split="generated"'):
        assert part in str(caught.value)


def test_a_cached_file_needs_no_network(hub, source, tmp_path):
    path = fetch(source)
    assert path.read_bytes() == CONTENT
    assert path.is_relative_to(tmp_path)
    hub.requests.clear()
    assert fetch(source) == path
    assert hub.requests == []


def test_a_damaged_cache_is_downloaded_again(source):
    fetch(source).resolve().write_bytes(b"damaged")
    assert fetch(source).read_bytes() == CONTENT


def test_a_missing_file(source):
    assert_fails_helpfully(replace(source, path="data/other.json"), "404")


@pytest.mark.parametrize(
    ("fault", "cause"),
    [
        ("down", "503"),
        ("corrupt", "not match"),
        ("torn", "timed out|IncompleteRead"),
        ("stall", "timed out"),
        ("hang", "timed out"),
    ],
)
def test_a_fault_is_an_error_and_does_not_poison_the_cache(hub, source, monkeypatch, fault, cause):
    hub.fault = fault
    with monkeypatch.context() as impatient:
        if "timed out" in cause:
            impatient.setattr(_download, "SILENCE_SECONDS", 0.5)
        assert_fails_helpfully(source, cause)
    hub.fault = None
    hub.closing.set()
    assert fetch(source).read_bytes() == CONTENT


def test_a_file_under_lfs_is_checked_too(hub):
    source = hub.add_hub_file("owner/repo", "rows.parquet", CONTENT)
    hub.fault = "corrupt"
    assert_fails_helpfully(source, "checksum")


def test_a_hub_that_is_down_is_asked_once(hub):
    hub.fault = "down"
    assert_fails_helpfully(hub.add_hub_file("owner/repo", "rows.json", CONTENT), "503")
    assert len(hub.requests) == 1


def test_offline_mode_is_respected(hub, monkeypatch):
    monkeypatch.setattr(constants, "HF_HUB_OFFLINE", True)
    assert_fails_helpfully(hub.add_hub_file("owner/repo", "rows.json", CONTENT), "(?i)offline")
    assert hub.requests == []


def test_a_refused_connection(source, monkeypatch, tmp_path):
    with refusing_url() as url:
        point_downloads_at(url, monkeypatch, tmp_path)
        assert_fails_helpfully(source, "refused")


def test_a_cache_that_cannot_be_written(source, tmp_path):
    for name in ("cache", "hub-cache"):
        (tmp_path / name).write_text("a file, not a folder")
    assert_fails_helpfully(source, "Not a directory")


def test_with_a_mirror_nothing_is_downloaded(hub, source, monkeypatch, tmp_path):
    monkeypatch.setenv("MATH_GYM_DATA", str(tmp_path))
    for attempt in (lambda: fetch(source), lambda: discover(source.repo)):
        with pytest.raises(DataError, match="unset MATH_GYM_DATA"):
            attempt()
    assert hub.requests == []


def test_discovery_pins_the_revision_and_is_kept(hub):
    for path in ("README.md", "b.parquet", "data/a.parquet", "same_rows.jsonl", ".hidden/c.parquet"):
        hub.add_hub_file("owner/repo", path, CONTENT)
    files = discover("owner/repo")
    assert [(file.path, file.revision) for file in files] == [("b.parquet", REVISION), ("data/a.parquet", REVISION)]
    hub.fault = "down"
    assert discover("owner/repo") == files


def test_discovery_says_what_is_missing(hub):
    with pytest.raises(DataError, match=r'owner/repo.*404.*split="generated"'):
        discover("owner/repo")
    hub.add_hub_file("owner/repo", "dataset_infos.json", b"{}")
    with pytest.raises(DataError, match="no Parquet"):
        discover("owner/repo")


WORKER = """
import hashlib, sys
import huggingface_hub.file_download, pooch
from math_gym.data import GitHubFile, _download, discover, fetch
_download.RAW_FILES = {url!r}
print("ready", flush=True)
sys.stdin.read()
for source in ({github!r}, *discover("owner/repo")):
    print(hashlib.sha256(fetch(source).read_bytes()).hexdigest())
"""


def test_processes_that_start_at_once_all_get_whole_files(hub):
    content = bytes(range(256)) * 8000
    hub.add_hub_file("owner/repo", "rows.parquet", content)
    github = hub.add_github_file("owner/repo", "rows.json", content)
    command = [sys.executable, "-c", WORKER.format(url=hub.url, github=github)]
    workers = [subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) for _ in range(4)]
    try:
        assert [worker.stdout.readline() for worker in workers] == ["ready\n"] * 4
        for worker in workers:
            worker.stdin.close()
        assert [worker.stdout.read().split() for worker in workers] == [[github.sha256] * 2] * 4
    finally:
        for worker in workers:
            with worker:
                worker.kill()
