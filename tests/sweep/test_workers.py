import operator
import os
import socket

import pytest

from circuitc.errors import InputError
from circuitc.sweep import workers


def test_a_job_that_raises_or_kills_its_process_stops_no_other():
    jobs = {"dies": (os._exit, 9), "raises": (int, "x"), "a": (abs, -1), "b": (abs, -2)}
    results = dict(workers.on_cores(operator.call, jobs, processes=2))
    assert (results["a"], results["b"]) == (1, 2)
    assert isinstance(results["raises"], ValueError)
    assert "its process died" in str(results["dies"])


def test_an_absent_scheduler_is_bad_input(monkeypatch):
    pytest.importorskip("distributed")
    monkeypatch.setattr(workers, "_CONNECT_SECONDS", 0.2)
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        with pytest.raises(InputError, match="no Dask scheduler answers"):
            list(workers.on_cluster(abs, {"a": (1,)}, f"127.0.0.1:{deaf.getsockname()[1]}"))
