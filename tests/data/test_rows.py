import json
import warnings

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from hypothesis import given
from hypothesis import strategies as st

from math_gym import DataError
from math_gym.data import DataWarning, HubFile, check_fingerprint, discover, fetch, open_tasks, read_rows, restore_latex
from math_gym.data._rows import _json_rows

ROWS = [{"problem": "Is é ≤ \\frac{1}{2}?\u2028Say\nwhy.", "answer": 2}, {"problem": "1 + 2", "answer": 3}]
ARRAY = json.dumps(ROWS, indent=2, ensure_ascii=False)
LINES = "".join(json.dumps(row, ensure_ascii=False) + "\n" for row in ROWS)
LFS_POINTER = b"version https://git-lfs.github.com/spec/v1\noid sha256:00\nsize 12\n"


@pytest.fixture
def save(monkeypatch, tmp_path, no_downloads):
    monkeypatch.setenv("MATH_GYM_DATA", str(tmp_path))

    def save(name, content):
        path = tmp_path / "owner/repo" / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content)
        return HubFile("owner/repo", name, "0" * 40)

    return save


@pytest.mark.parametrize("text", [ARRAY, LINES, f"\n{LINES}\n\n"], ids=["array", "lines", "blank lines"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_json_reads_alike_however_it_was_saved(save, text, encoding, newline):
    assert read_rows(save("rows.json", text.replace("\n", newline).encode(encoding))) == ROWS


def test_parquet_whole_and_torn(save):
    sink = pa.BufferOutputStream()
    pq.write_table(pa.Table.from_pylist(ROWS), sink)
    content = sink.getvalue().to_pybytes()
    assert read_rows(save("rows.parquet", content), ["problem", "answer"]) == ROWS
    with pytest.raises(DataError, match="not a whole Parquet file"):
        read_rows(save("rows.parquet", content[:-20]))


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("rows.parquet", LFS_POINTER, "git lfs pull"),
        ("rows.json", LFS_POINTER, "git lfs pull"),
        ("rows.json", b"\n<!DOCTYPE html><html>", "web page"),
        ("rows.parquet", b"", "empty"),
        ("rows.json", b"[]", "no rows"),
        ("rows.json", ARRAY.encode()[:-9], "not valid JSON.*line"),
        ("rows.json", '[{"problem": "é"}]'.encode("cp1252"), "save it as UTF-8"),
        ("rows.json", b"[1]", "row 1 is a int"),
        ("rows.json", b'[{"answer": 1}, {"answer": null}]', "row 2 has no value for 'answer'"),
        ("rows.json", b'{"answer": 1, "answer": 2}', "two values"),
        pytest.param("rows.json", b"[" * 100_000, "recursion", id="deep"),
    ],
)
def test_a_bad_file_is_named_with_its_fault(save, name, content, cause):
    with pytest.raises(DataError, match=f'owner/repo/{name}.*{cause}.*split="generated"'):
        read_rows(save(name, content), ["answer"])


def test_tasks_come_from_a_pinned_file_or_a_path_or_several(save):
    source = save("rows.jsonl", LINES.encode())
    for files in (source, fetch(source), str(fetch(source))):
        assert [task.reference for task in open_tasks(files)] == ["2", "3"]
    assert [task.id for task in open_tasks([source, fetch(source)])] == ["1", "2", "3", "4"]
    with pytest.raises(DataError, match="no file was given"):
        open_tasks([])


def test_the_mirror_may_be_given_with_a_tilde(save, monkeypatch, tmp_path):
    source = save("rows.json", ARRAY.encode())
    monkeypatch.setenv("HOME", str(tmp_path.parent))
    monkeypatch.setenv("MATH_GYM_DATA", f"~/{tmp_path.name}/")
    assert fetch(source) == tmp_path / "owner/repo/rows.json"


def test_a_mirror_that_does_not_exist(monkeypatch, tmp_path):
    monkeypatch.setenv("MATH_GYM_DATA", str(tmp_path / "typo"))
    with pytest.raises(DataError, match="typo, which is not a folder"):
        fetch(HubFile("owner/repo", "rows.json", "0" * 40))


def test_discovery_in_the_mirror_skips_what_tools_leave_behind(save):
    for name in ("data/b.jsonl", "a.jsonl", "._a.jsonl", ".cache/x.parquet", "__MACOSX/a.jsonl", "README.md"):
        save(name, LINES.encode())
    assert [file.path for file in discover("owner/repo")] == ["a.jsonl", "data/b.jsonl"]


@given(st.lists(st.dictionaries(st.text(), st.text() | st.integers() | st.none()), min_size=1), st.booleans())
def test_any_rows_survive_json(tmp_path_factory, rows, as_lines):
    text = "\r\n".join(json.dumps(row, ensure_ascii=False) for row in rows) if as_lines else json.dumps(rows)
    path = tmp_path_factory.getbasetemp() / "any.json"
    path.write_bytes(text.encode("utf-8-sig"))
    assert _json_rows(path) == rows


def test_a_fingerprint_follows_the_rows_alone():
    with warnings.catch_warnings(action="error"):
        pinned = check_fingerprint("Set", ROWS, None)
        assert check_fingerprint("Set", [dict(reversed(row.items())) for row in ROWS], pinned) == pinned
    for changed in (ROWS[:1], ROWS[::-1], [ROWS[0], ROWS[1] | {"answer": 4}]):
        with pytest.warns(DataWarning, match=f"rows of Set differ.*not {pinned}"):
            assert check_fingerprint("Set", changed, pinned) != pinned


@pytest.mark.parametrize(
    ("damaged", "mended"),
    [
        ("s+\frac{1}{2}", r"s+\frac{1}{2}"),
        ("$\\\frac{p}{q}$", r"$\frac{p}{q}$"),
        ("$\tfrac{m}{n}$", r"$\tfrac{m}{n}$"),
        ("2\times\beta\right)", r"2\times\beta\right)"),
        ("a\tand b\r\nhow\there", "a\tand b\r\nhow\there"),
    ],
)
def test_unescaped_latex_is_restored(damaged, mended):
    assert restore_latex(damaged) == mended


@given(st.text(st.characters(min_codepoint=32) | st.just("\n")))
def test_sound_text_is_left_alone(text):
    assert restore_latex(text) == text


def test_any_number_of_blank_lines_may_stand_above_a_header(tmp_path):
    (tmp_path / "mine.csv").write_text("\n" * 40_000 + "problem,answer\n1 + 2,3\n")
    assert [task.reference for task in open_tasks([tmp_path / "mine.csv"])] == ["3"]
