"""The real client against `math-gym serve`. Other settings get a server on a thread, which costs no second import."""

import http.client
import json
import os
import re
import signal
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing, contextmanager
from dataclasses import replace

import pytest

openreward = pytest.importorskip("openreward")

import gymnasium as gym  # noqa: E402
import psutil  # noqa: E402
from aiohttp import ClientResponseError  # noqa: E402
from openreward.api.environments.types import AuthenticationError  # noqa: E402
from openreward.api.errors import SessionTerminatedError, ToolCallError, ToolFailed  # noqa: E402

import math_gym  # noqa: E402
from math_gym.episode.registry import env_id  # noqa: E402
from math_gym.episode.resources import Resources  # noqa: E402
from math_gym.errors import WorkspaceLost  # noqa: E402
from math_gym.wrappers.openreward import Server  # noqa: E402
from support import ROOT, SHARED_DATA, read_jsonl  # noqa: E402
from support.isolation import eventually, is_alive  # noqa: E402
from support.toy import recorded  # noqa: E402

TOKEN = "a-token-for-these-tests"
HELD_OUT = "generated_test"
PUBLISHED = {
    "GeneralReasoning/AIME2024": ({"test": 30}, ["answer"]),
    "AIME2025": ({"test": 30}, ["answer"]),
    "GeneralReasoning/ineqmath": ({"test": 100}, ["submit_answer", "bash", "view", "create_file", "str_replace"]),
    "PrincipiaBench": ({"test": 1}, ["submit"]),  # a made-up row
    "HorizonMath": ({"test": 101, "level_0": 10, "level_1": 23, "level_2": 60, "level_3": 8}, ["submit_solution"]),
}


@contextmanager
def connect(url, key=TOKEN):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("OPENREWARD_DISABLE_UPDATE_CHECK", "1")
        patch.setenv("OPENREWARD_API_URL", url)
        patch.setenv("OPENREWARD_SESSION_URL", url)
        patch.setenv("no_proxy", "127.0.0.1")
        with openreward.OpenReward(api_key=key) as client:
            yield client.environments


@pytest.fixture(scope="module")
def data(tmp_path_factory):
    """The real benchmarks, where they are at hand. PrincipiaBench is not among them."""
    folder = tmp_path_factory.mktemp("data")
    for owner in (SHARED_DATA / "mirror").glob("*"):
        if owner.name != "facebook":
            (folder / owner.name).symlink_to(owner)
    row = {"id": "a", "problem_statement": "Differentiate x^3.", "answer": "3x^2", "source_data": "ARB"}
    (folder / "facebook" / "principia-bench").mkdir(parents=True)
    (folder / "facebook" / "principia-bench" / "test.jsonl").write_text(json.dumps(row))
    return folder


@pytest.fixture(scope="module")
def command(tmp_path_factory, data):
    variables = {**os.environ, "MATH_GYM_TOKEN": TOKEN, "MATH_GYM_DATA": str(data)}
    arguments = [sys.executable, "-m", "math_gym", "serve", "--port", "0", "--add-split", HELD_OUT]
    log = tmp_path_factory.mktemp("serve") / "stderr"
    with (
        log.open("w") as stderr,
        subprocess.Popen(arguments, env=variables, stdout=subprocess.PIPE, stderr=stderr, text=True) as process,
    ):
        try:
            announced = re.fullmatch(r"Serving .* at (http://127\.0\.0\.1:\d+)\n", process.stdout.readline())
            assert announced, log.read_text()
            process.url, process.log = announced[1], log
            yield process
        finally:
            process.kill()


@pytest.fixture(scope="module")
def environments(command):
    with connect(command.url) as environments:
        yield environments


@pytest.fixture
def serve(monkeypatch):
    """Starts a server with no token and no data, and returns its URL."""
    monkeypatch.delenv("MATH_GYM_TOKEN", raising=False)

    def start(*names, **options):
        with pytest.warns(UserWarning, match="will answer with this error"):
            server = Server(names, port=0, add_splits=["generated", HELD_OUT], **options)
        thread = threading.Thread(target=server.run)
        thread.start()
        stack.callback(thread.join)
        stack.callback(server.stop)
        return server.url

    with ExitStack() as stack:
        yield start


def request(url, path, body=None, **headers):
    """The status and text of a POST if there is a body, or else of a GET."""
    with closing(http.client.HTTPConnection(url.removeprefix("http://"), timeout=60)) as connection:
        data = json.dumps(body) if isinstance(body, dict) else body
        headers = {name.replace("_", "-"): value for name, value in headers.items()}
        connection.request("GET" if body is None else "POST", path, data, headers)
        response = connection.getresponse()
        return response.status, response.read().decode()


def tasks_of(name, split=HELD_OUT):
    return gym.make(env_id(name.rpartition("/")[2]), split=split).unwrapped.tasks


def submit(session, text):
    tool = session.list_tools()[0]
    if tool.name == "submit_answer":
        assert not session.call_tool("create_file", {"path": "/app/answer.txt", "content": text}).finished
    return session.call_tool(tool.name, dict.fromkeys(tool.input_schema["properties"], text))


def sleepers(pid):
    found = []
    for child in psutil.Process(pid).children(recursive=True):
        try:
            found += [child.pid] if child.cmdline() == ["sleep", "321"] else []
        except psutil.Error:
            continue
    return found


@pytest.mark.filterwarnings("ignore:PrincipiaBench has")
@pytest.mark.parametrize("name", PUBLISHED)
def test_each_benchmark_is_played_under_its_published_name(environments, mirror, data, monkeypatch, name):
    monkeypatch.setenv("MATH_GYM_DATA", str(data))
    sizes, tools = PUBLISHED[name]
    env = environments.get(name=name)
    assert {split: env.num_tasks(split) for split in env.list_splits() if split != HELD_OUT} == sizes
    assert [tool["name"] for tool in env.list_tools(format="openai")] == tools
    listed, tasks = env.list_tasks("test"), tasks_of(name, "test")
    assert [each.task_spec for each in listed] == [{"split": "test", "id": task.id} for task in tasks]
    with env.session(task=listed[0]) as session:
        prompt = session.get_prompt()[0].text
        assert tasks[0].problem[:60] in prompt and "<tool_call>" not in prompt
        output = submit(session, tasks[0].reference or "def proposed_solution():\n    raise ValueError")
    expected = (0, "invalid") if tasks[0].reference is None else (1, "correct")
    assert (output.reward, output.metadata["status"], output.finished) == (*expected, True)


@pytest.mark.parametrize("name", PUBLISHED)
def test_a_variant_and_an_index_reach_the_same_environment(environments, name):
    env, task = environments.get(name=name, variant=name.rpartition("/")[2]), tasks_of(name)[1]
    assert env.get_task(HELD_OUT, 1).task_spec == env.get_task_range(HELD_OUT, 1, 2)[0].task_spec
    with env.session(split=HELD_OUT, index=1) as session:
        assert task.problem in session.get_messages()[0].blocks[0].text
        assert submit(session, task.reference).reward == 1


@pytest.mark.parametrize(
    ("name", "variant", "message"),
    [
        ("AIME2026", None, "not served here"),
        ("Someone/ineqmath", None, "not served here"),
        ("AIME2025", "aime", "not served here"),
        ("AIME2025", "aime2024", "names aime2024 and aime2025"),
    ],
)
def test_no_request_lands_in_another_environment(environments, name, variant, message):
    env = environments.get(name=name, variant=variant)
    with pytest.raises(ClientResponseError, match=message):
        env.list_splits()
    with pytest.raises(ClientResponseError, match=message), env.session(split=HELD_OUT, index=0):
        pass


def test_there_is_no_default_environment(command):
    assert request(command.url, "/tools", X_API_Key=TOKEN)[0] == 400
    assert request(command.url, "/aime2025/tools", X_API_Key=TOKEN)[0] == 200


def test_a_task_spec_is_only_looked_up(environments):
    env, reference = environments.get(name="AIME2025"), tasks_of("AIME2025")[0].reference
    task, wrong = env.get_task(HELD_OUT, 0), str(int(reference) + 1)
    forged = {**task.task_spec, "problem": "Forged.", "answer": wrong, "reference": wrong}
    with env.session(task=replace(task, task_spec=forged)) as session:
        assert "Forged" not in session.get_prompt()[0].text
        output = submit(session, wrong)
    assert (output.reward, output.metadata["status"]) == (0, "incorrect")
    assert not re.search(rf"\b{reference}\b", output.blocks[0].text + output.metadata["reason"])
    for spec, message in [
        ({"split": HELD_OUT, "id": "nothing"}, "has no task 'nothing'"),
        ({"split": "generated", "id": task.task_spec["id"]}, "no split 'generated' here"),
        ({"problem": "1 + 1", "answer": "2"}, "needs the strings"),
    ]:
        with pytest.raises(ClientResponseError, match=message), env.session(task=replace(task, task_spec=spec)):
            pass
    with pytest.raises(ClientResponseError, match="one environment"), environments.get("AIME2024").session(task=task):
        pass


def test_bare_numbers_and_mangled_latex_are_read(environments):
    env, answer = environments.get(name="AIME2024"), int(tasks_of("AIME2024")[0].reference)
    for written in (answer, float(answer), f"\frac{{{2 * answer}}}{{2}}", f"\boxed{{{answer}}}"):
        with env.session(split=HELD_OUT, index=0) as session:
            assert session.call_tool("answer", {"answer": written}).reward == 1, repr(written)


@pytest.mark.parametrize(
    ("tool", "arguments", "status"),
    [
        ("nothing", {}, "unanswered"),
        ("answer", {"answer": None}, "unanswered"),
        ("answer", {"\ud800": [[1]]}, "unanswered"),
        ("answer", {"answer": "1" * (17 << 20)}, "invalid"),
    ],
    ids=["unknown tool", "null", "odd key", "too long"],
)
def test_a_bad_call_costs_the_turn(environments, tool, arguments, status):
    with environments.get(name="AIME2024").session(split=HELD_OUT, index=0) as session:
        output = session.call_tool(tool, arguments)
        assert (output.reward, output.metadata["status"], output.finished) == (0, status, True)
        with pytest.raises(ToolCallError) as refusal:
            session.call_tool("answer", {"answer": tasks_of("AIME2024")[0].reference})
        assert refusal.value.reason == "episode_finished"


def test_long_output_keeps_its_spaces_and_the_turn_limit_holds(environments):
    with environments.get(name="ineqmath").session(split=HELD_OUT, index=0) as session:
        outputs = [session.call_tool("bash", {"command": "printf 'π%9000sb' ''; env"})]
        outputs += [session.call_tool("view", {"path": "."}) for _ in range(31)]
    assert f"π{' ' * 9000}b" in outputs[0].blocks[0].text and TOKEN not in outputs[0].blocks[0].text
    assert [(output.reward, output.finished) for output in outputs] == [(None, False)] * 31 + [(0, True)]


def test_a_resumed_call_runs_once(command, environments):
    with environments.get(name="ineqmath").session(split=HELD_OUT, index=0) as session:
        headers = {"X_API_Key": TOKEN, "X_Session_ID": session.sid}
        call = {"name": "bash", "input": {"command": "echo x >> runs"}}
        first = request(command.url, "/call", call, **headers)
        call_id = re.search(r"data: (\w+)", first[1])[1]
        assert request(command.url, "/call", {**call, "task_id": call_id}, **headers) == first
        assert session.call_tool("bash", {"command": "wc -l < runs"}).blocks[0].text.strip() == "1"


def test_every_route_but_health_needs_the_token(command):
    assert request(command.url, "/health")[0] == 200
    for path in ("/version", "/list_environments", "/aime2024/tools", "/aime2024/health", "/create", "/call", "/ping"):
        for headers in ({}, {"X_API_Key": TOKEN[:-1]}, {"X_API_Key": "é"}):
            assert request(command.url, path, **headers)[0] == request(command.url, path, {}, **headers)[0] == 401
    with connect(command.url, key="wrong") as stranger, pytest.raises(AuthenticationError):
        stranger.get(name="AIME2024").list_splits()


def test_the_manual_s_client_runs(command, environments, mirror, monkeypatch):
    (example,) = re.findall(r"^```py\n(.*?)^```", (ROOT / "docs" / "serve.md").read_text(), re.DOTALL | re.MULTILINE)
    assert os.environ["OPENREWARD_SESSION_URL"] == command.url
    monkeypatch.setenv("OPENREWARD_API_KEY", TOKEN)
    exec(example, {})


def test_sigterm_ends_a_running_call_and_every_process(command, environments):
    """It stops the command, so the tests that use that come before."""
    with environments.get(name="ineqmath").session(split=HELD_OUT, index=0) as session, ThreadPoolExecutor() as pool:
        call = pool.submit(session.call_tool, "bash", {"command": "sleep 321"})
        assert eventually(lambda: sleepers(command.pid))
        children = psutil.Process(command.pid).children(recursive=True)
        command.send_signal(signal.SIGTERM)
        with pytest.raises(ToolFailed, match="stopping"):
            call.result()
        assert command.wait(30) == 0
        session._async.sid = None  # or the client would spend seconds retrying its goodbyes
    assert eventually(lambda: not any(is_alive(child.pid) for child in children))
    assert "Traceback" not in command.log.read_text()
    assert TOKEN not in command.log.read_text() + command.stdout.read()


def test_another_address_needs_a_token(monkeypatch):
    monkeypatch.setattr("socket.create_server", lambda *_, **__: pytest.fail("It must refuse before it listens."))
    monkeypatch.setenv("MATH_GYM_TOKEN", "")
    for host in ("0.0.0.0", "::", "", "127.0.0.1.example"):
        with pytest.raises(ValueError, match=r"not a loopback address.*MATH_GYM_TOKEN"):
            Server(host=host)
    monkeypatch.setenv("MATH_GYM_TOKEN", "hunter2")
    with pytest.raises(ValueError, match="16 or more") as refusal:
        Server()
    assert "hunter2" not in str(refusal.value)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"names": "AIME1900"}, "no environment 'AIME1900'"),
        ({"names": "AIME2024", "add_splits": "train"}, "split 'train'"),
        ({"idle_seconds": float("nan")}, "idle_seconds"),
        ({"max_episodes": 0}, "max_episodes"),
        ({"grader": "lenient"}, "lenient"),
        ({"tools": ["lean"]}, "lean"),
    ],
)
def test_bad_options_are_errors_at_the_start(options, message):
    with pytest.raises(ValueError, match=message):
        Server(port=0, **options)


def test_without_a_token_a_web_page_is_refused(serve):
    url = serve("AIME2024")
    for host in ("127.0.0.1:80", "localhost", "[::1]:80"):
        assert request(url, "/list_environments", Host=host) == (200, '["aime2024"]')
    for headers in ({"Host": "page.example"}, {"Host": "localhost.example:80"}, {"Origin": url}, {"Origin": "null"}):
        assert request(url, "/create_session", {}, **headers)[0] == 403


def test_missing_data_fails_its_split_alone(serve):
    with connect(serve("AIME2024")) as environments:
        env = environments.get(name="AIME2024")
        with pytest.raises(ClientResponseError, match="Maxwell-Jia/AIME_2024"):
            env.list_tasks("test")
        with pytest.raises(ClientResponseError, match="endless"):
            env.list_tasks("generated")
        assert len(env.get_task_range("generated", 5, 7)) == 2
        with env.session(split="generated", index=5) as session:
            assert submit(session, "1000").metadata["status"] == "incorrect"


def test_our_failures_are_no_reward_of_zero(serve, monkeypatch):
    failures = iter([WorkspaceLost("The node is gone."), KeyError("the reference")])

    def fail(self, **_):
        raise next(failures)

    monkeypatch.setattr(Resources, "check_answer", fail)
    with connect(serve("AIME2024")) as environments:
        env = environments.get(name="AIME2024")
        with env.session(split=HELD_OUT, index=0) as session:
            output = submit(session, "1")
        assert (output.reward, output.metadata["status"], output.finished) == (None, math_gym.Status.UNGRADED, True)
        with env.session(split=HELD_OUT, index=0) as session, pytest.raises(ToolFailed, match="KeyError") as failure:
            submit(session, "1")
        assert "the reference" not in str(failure.value)


def test_a_proof_is_checked_and_submitted(serve):
    with gym.make(env_id("IneqProof"), split=HELD_OUT) as local:
        proof = {"proof": local.unwrapped.tasks[0].reference}
    url = serve("IneqProof")
    with connect(url) as environments, environments.get("ineqproof").session(split=HELD_OUT, index=0) as session:
        assert not session.call_tool("check_proof", proof).finished
        assert session.call_tool("submit_proof", proof).reward == 1


def test_an_abandoned_episode_frees_its_sandbox_and_its_place(serve):
    url = serve("IneqMath", idle_seconds=1.5, max_episodes=1)

    def create_another():
        return request(url, "/create", {"env_name": "ineqmath", "split": HELD_OUT, "index": 0}, X_Session_ID="other")[0]

    with connect(url) as environments, environments.get("ineqmath").session(split=HELD_OUT, index=0) as session:
        session.call_tool("bash", {"command": "sleep 321 > /dev/null 2>&1 & sleep 2"})  # a running call is not idle
        assert not session.call_tool("view", {"path": "."}).finished
        assert create_another() == 429
        assert sleepers(os.getpid())
        assert eventually(lambda: not sleepers(os.getpid()))
        with pytest.raises(SessionTerminatedError, match="expired"):
            session.call_tool("view", {"path": "."})
        assert eventually(lambda: create_another() == 200)


def test_wrappers_see_the_episodes_that_the_server_ends(tmp_path, monkeypatch):
    monkeypatch.delenv("MATH_GYM_TOKEN", raising=False)
    with pytest.warns(UserWarning, match="will answer with this error"):
        server = Server(recorded(tmp_path, monkeypatch), port=0, add_splits=HELD_OUT, idle_seconds=2)
    thread = threading.Thread(target=server.run)
    thread.start()

    def begin(session):
        task = {"env_name": "recorded", "split": HELD_OUT, "index": 0}
        assert request(server.url, "/create", task, X_Session_ID=session)[0] == 200

    def endings():
        return [(each["status"], each["reason"]) for each in read_jsonl(tmp_path / "episodes.jsonl")]

    try:
        begin("deleted")
        request(server.url, "/delete", {}, X_Session_ID="deleted")
        begin("expired")
        assert eventually(lambda: len(endings()) == 2)
        begin("stopped")
    finally:
        server.stop()
        thread.join()
    assert endings() == [
        ("unanswered", "The client closed the session with no submission."),
        ("ungraded", "The client was silent for too long."),
        ("ungraded", "The server stopped."),
    ]
