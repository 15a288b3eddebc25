import csv
import io
import json
import pickle
import tracemalloc
import warnings

import gymnasium as gym
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from hypothesis import given
from hypothesis import strategies as st

from math_gym import DataError
from math_gym.data import DataWarning
from math_gym.envs.custom import Custom
from support import shared_data
from support.hub import serve_hub

ROWS = [("Café, €; name\nthe agent.", "007"), ('Halve "one".', "1/2"), ("Price?", "1.50")]


def delimited(rows=ROWS, header=("problem", "answer"), **dialect):
    text = io.StringIO()
    csv.writer(text, **{"lineterminator": "\n"} | dialect).writerows([header, *rows])
    return text.getvalue()


def parquet(**columns):
    sink = pa.BufferOutputStream()
    pq.write_table(pa.table(columns), sink)
    return sink.getvalue().to_pybytes()


def saved(folder, name, content):
    path = folder / name
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return path


def load(data, split="test", **options):
    return Custom(data=data, **options).load(split)


def pairs(tasks):
    return [(task.problem, task.reference) for task in tasks]


CSV = delimited()
OBJECTS = [{"Question": problem, "ANSWER": answer} for problem, answer in ROWS]
JSONL = "".join(json.dumps(row, ensure_ascii=False) + "\n" for row in OBJECTS).replace('"1.50"', "1.50")
SAVINGS = {
    "plain.csv": CSV,
    "bom.csv": CSV.encode("utf-8-sig"),
    "wide.tsv": delimited(delimiter="\t").encode("utf-16"),
    "windows.CSV": CSV.replace("\n", "\r\n").encode("cp1252"),
    "semicolons.csv": "sep=;\n" + delimited(delimiter=";"),
    "blanks.csv": "\n" + delimited([ROWS[0], ("", ""), (), *ROWS[1:]]),
    "padded.csv": delimited(header=(" Problem ", "\xa0Answer", "")),
    "title.csv": "Problems, week 3\nAnswer\n\n" + CSV,
    "fenced.csv": f"```csv\n{CSV}```\n",
    "unmarked.csv": CSV.encode("utf-16-be"),
    "wider.csv": CSV.encode("utf-32"),
    "lines.json": JSONL,
    "typed.jsonl": "```jsonl\n// Week 3\n" + JSONL.replace("}", ", }") + "```",
    "wide.jsonl": JSONL.replace("\n", "\r\n\r\n").encode("utf-16"),
    "windows.JSONL": JSONL.encode("cp1252"),
    "array.json": json.dumps(OBJECTS, indent=1),
    "wrapped.json": json.dumps({"version": 1, "rows": OBJECTS}),
    "upper.PARQUET": parquet(problem=[row[0] for row in ROWS], answer=[row[1] for row in ROWS]),
}


@pytest.mark.parametrize("name", SAVINGS)
def test_a_file_reads_the_same_however_it_was_saved(tmp_path, name):
    tasks = load(saved(tmp_path, name, SAVINGS[name]))
    assert pairs(tasks) == ROWS and [task.id for task in tasks] == ["1", "2", "3"]
    assert tasks.fingerprint == load(saved(tmp_path, "same.csv", CSV)).fingerprint
    assert tasks.fingerprint != load(saved(tmp_path, "other.csv", CSV.replace("007", "008"))).fingerprint


@pytest.mark.parametrize("problem", ["é", "Ã", "½ × 30°", "“é”", "\x08éta"])
@pytest.mark.parametrize("plain_rows", [0, 40_000])
def test_windows_1252_is_recognised_from_a_few_characters_anywhere(tmp_path, problem, plain_rows):
    content = ("answer,problem\n" + "1,x\n" * plain_rows + f"1,{problem}").encode("cp1252")
    assert load(saved(tmp_path, "a.csv", content))[-1].problem == problem


def test_another_encoding_is_named_and_has_its_own_converted_copy(tmp_path, monkeypatch):
    monkeypatch.setenv("MATH_GYM_CACHE", str(tmp_path / "cache"))
    path = saved(tmp_path, "a.csv", delimited([("Сколько будет два и два? " * 50, "4")] * 1000).encode("cp1251"))
    load(path)
    with gym.make("math_gym/Custom-v0", data=path, encoding="windows-1251") as env:
        assert env.unwrapped.tasks[0].problem.startswith("Сколько будет")
    with pytest.raises(DataError, match="line 2 is not valid utf-8"):
        load(path, encoding="utf-8")
    with pytest.raises(ValueError, match="not 'cyrilic'"):
        load(path, encoding="cyrilic")


@pytest.mark.parametrize("indent", [None, 1])
def test_json_is_read_across_many_lines_with_the_keys_of_every_row(tmp_path, indent):
    rows = [{"prompt": "p", "answer": "a,]"}] * 999 + [{"problem": "x,}", "answer": "2"}]
    text = "\n".join(json.dumps(row, indent=indent) for row in rows)
    last = 1000 if indent is None else 3997
    with pytest.warns(DataWarning, match="skipped 999"):
        (task,) = load(saved(tmp_path, "a.json", text))
    assert (task.problem, task.metadata["where"]) == ("x,}", f"line {last}")
    with pytest.raises(DataError, match=f"row at line {last} is not valid JSON"):
        load(saved(tmp_path, "a.json", text[:-1]))


@pytest.mark.parametrize("name", ["a.csv", "a.jsonl"])
def test_a_text_file_is_not_held_whole(tmp_path, monkeypatch, name):
    monkeypatch.setenv("MATH_GYM_CACHE", str(tmp_path / "cache"))
    row = {"problem": "x", "answer": "1", "notes": "n" * 5000}
    text = delimited([row.values()] * 4000, row) if name == "a.csv" else (json.dumps(row) + "\n") * 4000
    path = saved(tmp_path, name, text)
    load(saved(tmp_path, "warm.csv", CSV))
    tracemalloc.start()
    try:
        assert len(load(path)) == 4000 and tracemalloc.get_traced_memory()[1] < len(text) / 2
    finally:
        tracemalloc.stop()


CELLS = st.text('a0é ,;|\t"\n{}', min_size=1, max_size=12).map(str.strip).filter(bool)


@given(st.lists(st.tuples(CELLS, CELLS), min_size=1, max_size=4), st.sampled_from(",;\t"))
def test_any_text_survives_a_csv_file(tmp_path_factory, rows, delimiter):
    assert pairs(load(saved(tmp_path_factory.getbasetemp(), "any.csv", delimited(rows, delimiter=delimiter)))) == rows


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.csv", "problem,answer\nx,1\ny,1,000\n", "line 3 has 3 fields"),
        ("a.csv", "problem,answer\nx\n", "line 2 has 1 fields"),
        ("a.csv", 'problem,answer\nx,1\n"y,2\nz,3\n', "line 3 has a stray or unclosed"),
        ("a.csv", "Title\nproblem,question,answer\nx,y,1\n", "line 2.*could be the problem"),
        ("a.csv", "problem,answer,answer\nx,1,2\n", "line 1.*could be the answer"),
        ("a.csv", "q,a\nx,1\n", r"\['q', 'a'\] as problem_column="),
        ("a.csv", "problem,answer\n", "no row has both"),
        ("a.csv", "problem,answer\né,1\n".encode() + b"\xe9,2\n", "line 3 is not valid utf-8"),
        ("a.csv", "", "empty"),
        ("a.jsonl", JSONL + '{"problem": "x"\n' + JSONL, "line 4 is not valid JSON"),
        ("a.jsonl", JSONL + "null\n", "line 4 does not hold"),
        ("a.jsonl", JSONL + '{"Question": "x", "ANSWER": [1, 2]}', "line 4 holds several"),
        ("a.jsonl", JSONL + r'{"Question": "\ud800", "ANSWER": 1}', "line 4 is not valid Unicode"),
        ("a.json", json.dumps(OBJECTS)[:-1], "cut short"),
        ("a.parquet", SAVINGS["upper.PARQUET"][:-20], "Parquet"),
    ],
    ids=lambda value: None if len(value) < 30 else "",
)
def test_a_broken_or_ambiguous_file_is_named_with_its_line(tmp_path, name, content, cause):
    with pytest.raises(DataError, match=f"{name}.*{cause}"):
        load(saved(tmp_path, name, content))


@pytest.mark.parametrize(
    ("name", "skipped"),
    [
        ("dapo_math_17k.parquet", []),
        ("gsm8k.jsonl", []),
        ("math.jsonl", ["line 199", "line 200"]),
        ("deepscaler_verl.parquet", ["row 45"]),
    ],
)
def test_each_sample_loads_with_no_options_and_its_references_earn_1(name, skipped):
    path = shared_data(f"samples/{name}")
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always", DataWarning)
        load(path)
        said = [str(each.message) for each in caught if each.category is DataWarning]
        env = gym.make("math_gym/Custom-v0", data=path)
    assert [message.rpartition(": ")[2] for message in said] == [", ".join(skipped) + "."] * bool(skipped)
    with env:
        assert len(env.unwrapped.tasks) == 200 - len(skipped)
        for task in env.unwrapped.tasks:
            env.reset(options={"task_id": task.id})
            assert env.step(env.unwrapped.benchmark.submit_action(task.reference))[1] == 1, task
            assert "Answer:" not in task.problem and r"\boxed{}" not in task.problem and "####" not in task.reference


@pytest.mark.parametrize(
    ("solution", "answer"),
    [
        ("So 5.\n#### 1,200", "1200"),
        (r"$\boxed{1}$ fails, so $\boxed{\{\frac{1}{2}\}}$.", r"\{\frac{1}{2}\}"),
        (r"It is $\boxed 2$.", "2"),
        (r"The roots are $\boxed{1}$ and $\boxed{2}$.", "1, 2"),
        ("#### Step 1\n\\boxed{3}", "3"),
    ],
)
def test_a_worked_solution_gives_its_marked_result(tmp_path, solution, answer):
    path = saved(tmp_path, "a.csv", delimited([("x", solution), ("y", "A proof.")], ("problem", "solution")))
    with pytest.warns(DataWarning, match="skipped 1"):
        assert pairs(load(path)) == [("x", answer)]


@pytest.mark.filterwarnings("ignore:.*may hold givens")
def test_a_chat_gives_the_users_last_message(tmp_path):
    chats = [[("system", "s"), ("user", "a"), ("assistant", "1"), ("user", "b")], [], [("user", "c")]]
    prompts = [[{"role": role, "content": content} for role, content in chat] for chat in chats]
    lines = "\n".join(json.dumps({"prompt": prompt, "reward_model": {"ground_truth": 2}}) for prompt in prompts)
    table = parquet(prompt=prompts, reward_model=[{"ground_truth": 2.0}] * 3)
    for name, content in {"a.jsonl": lines, "a.parquet": table}.items():
        with pytest.warns(DataWarning, match=r"(line|row) 2\."):
            tasks = load(saved(tmp_path, name, content))
        assert pairs(tasks) == [("b", "2"), ("c", "2")]
        assert [tasks.find(each) for each in ("3", "2", "03", "x")] == [tasks[1], None, None, None]


def test_columns_by_name_ids_and_lines(tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    for ids, expected in (("ab", ["a", "b"]), ("aa", ["1", "2"])):
        saved(tmp_path, "a.csv", f'id,Aufgabe,Lösung\n{ids[0]},"x\ny",1\n\n{ids[1]},z,2\n')
        with gym.make("math_gym/Custom-v0", data="~/a.csv", problem_column="aufgabe", answer_column="Lösung") as env:
            assert [task.id for task in env.unwrapped.tasks] == expected  # and so the rewritten file was read again
            assert [task.metadata["where"] for task in env.unwrapped.tasks] == ["line 2", "line 5"]
    with pytest.raises(DataError, match="no such file"):
        load("data/absent.csv")
    with pytest.raises(ValueError, match="needs data="):
        gym.make("math_gym/Custom-v0")


def test_a_large_file_is_mapped_from_one_copy_that_follows_the_file(tmp_path, monkeypatch):
    monkeypatch.setenv("MATH_GYM_CACHE", str(tmp_path / "cache"))
    rows = [(f"{number} " + "x" * 60, str(number)) for number in range(20_000)]
    path = saved(tmp_path, "big.csv", delimited(rows))
    tasks = load(path)
    (copy,) = tmp_path.glob("cache/tasks/*.arrow")
    written, allocated, pickled = copy.stat().st_mtime_ns, pa.total_allocated_bytes(), pickle.dumps(tasks)
    restored = pickle.loads(pickled)
    assert len(pickled) < 2000 and pa.total_allocated_bytes() - allocated < 10_000
    assert copy.stat().st_mtime_ns == written
    assert pairs(restored[::999]) == rows[::999] and restored.find("20000") == tasks[-1]

    path.write_text(delimited(rows[1:]))
    assert tasks.is_stale() and len(load(path)) == 19_999 and tasks[0].reference == "0"
    (copy,) = tmp_path.glob("cache/tasks/*.arrow")
    with pytest.raises(DataError, match="has changed"):
        pickle.loads(pickled)
    copy.write_bytes(b"torn")
    assert len(load(path)) == 19_999
    monkeypatch.setenv("MATH_GYM_CACHE", str(path))
    with pytest.warns(DataWarning, match="cache can't be written"):
        assert len(load(path)) == 19_999


def test_a_hub_data_set_by_split_and_subset(tmp_path, monkeypatch):
    shards = ["main/train-00000-of-00002", "main/train-00001-of-00002", "main/test-00000-of-00001", "hard/train"]
    with serve_hub(monkeypatch, tmp_path) as hub:
        for number, shard in enumerate(shards):
            hub.add_hub_file("me/sums", f"{shard}.parquet", parquet(problem=["x"], answer=[number]))
        train = load("me/sums/main", "train")
        assert [(task.id, task.reference) for task in train] == [("1", "0"), ("2", "1")]
        assert train[1].metadata["where"] == "row 1 of train-00001-of-00002.parquet"
        assert pairs(load("me/sums")) == [("x", "2")] and pairs(load("me/sums/hard")) == [("x", "3")]
        for data, split, cause in [
            ("me/sums", "train", "subsets"),
            ("me/sums", "validation", "no split 'validation'"),
            ("me/absent", "test", "no file me/absent"),
        ]:
            with pytest.raises(DataError, match=cause):
                load(data, split)


@pytest.mark.parametrize("answer", [r"\frac{3}{2}", r"\theta", r"\rho + 1"])
def test_latex_that_json_took_for_an_escape_survives_at_the_start_of_a_cell(tmp_path, answer):
    (tmp_path / "a.jsonl").write_text(f'{{"problem": "\\n x", "answer": "{answer}"}}')
    (task,) = gym.make("math_gym/Custom-v0", data=tmp_path / "a.jsonl").unwrapped.tasks
    assert (task.problem, task.reference) == ("x", answer)
