import csv
import shutil
import subprocess
import sys
import threading
import time
from functools import partial

import pytest

import circuitc
from circuitc.kit import kit_folder
from circuitc.spec.document import read_document
from circuitc.sweep import workers
from circuitc.sweep.grid import expand
from circuitc.sweep.run import run_sweep
from commands import circuitc_command
from tables import sample

TASK = """
data: {source: rows.csv, label: state}
network: {type: pnn, hidden: [2], steps: 30, restarts: 1}
conditions: paper
pdk: kit
"""


@pytest.fixture
def task(tmp_path):
    folder = tmp_path / "client"
    shutil.copytree(kit_folder("egt"), folder / "kit")
    rows = sample()
    rows.assign(state=rows["temp"] > 0).to_csv(folder / "rows.csv", index=False)
    (folder / "task.yaml").write_text(TASK)
    return folder / "task.yaml"


@pytest.fixture
def cluster(tmp_path):
    """A scheduler on loopback, and its two worker processes by name."""
    distributed = pytest.importorskip("distributed")
    local = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0"}
    with distributed.LocalCluster(n_workers=0, scheduler_port=0, **local) as started:
        command = [sys.executable, "-m", "distributed.cli.dask_worker", started.scheduler_address]
        command += ["--no-nanny", "--nthreads=1", "--no-dashboard", f"--local-directory={tmp_path}"]
        command += [f"--{key.replace('_', '-')}={value}" for key, value in local.items()]
        processes = {name: subprocess.Popen([*command, f"--name={name}"]) for name in "ab"}
        try:
            started.wait_for_workers(2, timeout=120)
            yield started, processes
        finally:
            for process in processes.values():
                process.kill()
                process.wait()


def test_a_cluster_needs_no_shared_disk_and_survives_a_killed_worker(task, cluster, tmp_path):
    started, processes = cluster
    killed = []

    def kill_a_busy_worker():
        while not killed and started.scheduler.status.name == "running":
            time.sleep(0.02)
            for worker in list(started.scheduler.workers.values()):
                if not killed and any("compile_point" in str(t.key) for t in [*worker.processing]):
                    processes[worker.name].kill()
                    killed.append(worker.name)

    def without_the_files(work, jobs):
        shutil.rmtree(task.parent)
        threading.Thread(target=kill_a_busy_worker, daemon=True).start()
        return workers.on_cluster(work, jobs, started.scheduler_address)

    points = expand(read_document(task), {}, seeds=2)
    outcomes = run_sweep(points, tmp_path / "sweep", without_the_files)
    assert killed and [outcome.error for outcome in outcomes] == ["", ""]
    builds = [circuitc.load(tmp_path / "sweep" / "points" / outcome.name) for outcome in outcomes]
    assert [build.design.seed for build in builds] == [0, 1]


def test_a_sweep_resumes_and_reports_the_points_that_failed(task, tmp_path, monkeypatch):
    compiled, built = [], []

    def here(work, jobs, processes, stop_after=None):
        for name, job in jobs.items():
            if len(compiled) == stop_after:
                raise KeyboardInterrupt
            compiled.append(name)
            built[:] = built or [work(*job)]
            yield name, MemoryError() if job[0].seed == 2 else built[0]

    def sweep(**options):
        monkeypatch.setattr(workers, "on_cores", partial(here, **options))
        varied = ("--vary", "data.label=state,stat", "--seeds", 3)
        return circuitc_command("sweep", task, *varied, "-o", tmp_path / "sweep")

    assert sweep(stop_after=1).status == 130
    status, output = sweep()
    assert status == 1 and "1 built before" in output and len(set(compiled)) == len(compiled) == 3
    rows = list(csv.DictReader((tmp_path / "sweep" / "sweep.csv").read_text().splitlines()))
    assert [row["status"] == "error" for row in rows] == [False] * 2 + [True] * 4
    assert "MemoryError" in rows[2]["remark"] and 'did you mean "state"' in rows[3]["remark"]
    report = circuitc.load(tmp_path / "sweep" / rows[0]["folder"]).report
    validation = report["training"]["validation"]["accuracy"]
    assert float(rows[0]["validation_accuracy"]) == pytest.approx(validation, abs=1e-6)
    assert (tmp_path / "sweep" / "pareto.png").read_bytes().startswith(b"\x89PNG")

    sample(63).to_csv(task.with_name("rows.csv"), index=False)
    assert "0 built before" in sweep().output
