"""The order in which waiting calls get an actor, and what a pool may ask for. Neither needs Ray."""

from concurrent.futures import ThreadPoolExecutor

import pytest

from math_gym.sandbox import RayPool
from math_gym.sandbox.ray._lanes import ActorLost, Lane
from support.isolation import eventually


def test_a_lane_is_bounded_and_serves_in_order_of_arrival():
    lane = Lane(lambda actor: 0)
    lane.add("a", 1)
    assert lane.enter(None, print) == "a"
    with ThreadPoolExecutor(4) as threads:
        calls = []
        for wanted in (None, "a", None, "a"):
            calls.append(threads.submit(lane.enter, wanted, print))
            assert eventually(lambda: sum(map(len, lane._queues.values())) == len(calls))
        for call in calls[:2]:
            assert not call.done()
            lane.exit("a")
            assert call.result(30) == "a"
        lane.remove("a")
        assert isinstance(calls[3].exception(30), ActorLost) and not calls[2].done()
        lane.add("b", 1)
        assert calls[2].result(30) == "b"


def test_equal_pools_have_one_name_and_none_takes_a_trainers_resources():
    assert repr(RayPool(resources={"a": 1, "b": 2})) == repr(RayPool(resources={"b": 2.0, "a": 1}))
    assert RayPool(resources={}) == RayPool()
    with pytest.raises(ValueError, match="CPU"):
        RayPool(resources={"CPU": 1})
