"""Runs that are killed, interrupted, short of disk or spread over a cluster end with the same bytes."""

import gzip
import itertools
import json
import os
import resource
import signal
import subprocess
import sys
from pathlib import Path

import pytest

import deixis
from deixis.api import batch, pools, resuming
from deixis.cli import main
from deixis.generate import generate

OPTIONS = ["--language", "paper", "--variants", "2"]
# A checkpoint after every parcel, and a fatal signal to itself after as many parcels as the first argument.
DYING = """
import os, sys
from deixis.api import batch, resuming
from deixis.cli import main
resuming._SECONDS_BETWEEN_CHECKPOINTS = batch._SECONDS_ALONE = 0
batch._TARGETS_A_PARCEL = 7
write, left = resuming.Output.write, [int(sys.argv[1])]
def write_or_die(self, lines, tally):
    left[0] -= 1
    if left[0] < 0:
        self._file.write(lines[:99])
        self._file.flush()
        os.kill(os.getpid(), int(sys.argv[2]))
    write(self, lines, tally)
resuming.Output.write = write_or_die
main(sys.argv[3:])
"""


@pytest.fixture(scope="module")
def job(tmp_path_factory):
    """The input, and the bytes of an unbroken run."""
    path = tmp_path_factory.mktemp("job") / "scenes.jsonl"
    deixis.save(generate("4-2-1", 30), path)
    records = deixis.describe_many(deixis.load(path), language="paper", variants=2)
    return str(path), "".join(f"{record.to_json()}\n" for record in records).encode()


@pytest.fixture(autouse=True)
def elsewhere(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def status_of(*arguments):
    with pytest.raises(SystemExit) as ended:
        main(["describe", *arguments])
    return ended.value.code


def die(parcels, fatal, *arguments):
    command = [sys.executable, "-c", DYING, str(parcels), str(int(fatal)), "describe", *arguments]
    # Reading to the end of the pipes also waits for the workers, which must not outlive the run.
    return subprocess.run(command, capture_output=True, text=True, timeout=300)


def test_a_run_killed_at_several_points_ends_with_the_same_bytes(job, capsys):
    arguments = [job[0], *OPTIONS, "--output", "out.jsonl"]
    Path("out.jsonl").write_text("old")
    assert die(0, signal.SIGKILL, *arguments).returncode == -signal.SIGKILL
    assert die(5, signal.SIGKILL, *arguments, "--resume", "--jobs", "2").returncode == -signal.SIGKILL
    interrupted = die(7, signal.SIGINT, *arguments, "--resume", "--jobs", "2")
    assert (interrupted.returncode, "--resume goes on" in interrupted.stderr) == (130, True)
    assert Path("out.jsonl").read_text() == "old"
    assert status_of(*arguments, "--resume", "--jobs", "1") == 0
    assert "going on after" in capsys.readouterr().err
    assert Path("out.jsonl").read_bytes() == job[1]
    assert os.listdir() == ["out.jsonl"]  # noqa: PTH208


@pytest.mark.parametrize("target", [None, "2"])
def test_sets_are_whole_after_any_break(target, monkeypatch, capsys):
    """A set is found with its first member, which isn't the target here, and may be in another parcel."""
    cups = [deixis.SceneObject("cup", box=(x, 0, x + 50, 50)) for x in (0, 70, 140, 550)]
    scenes = [deixis.Scene(cups, id=id, width=640, height=480) for id in "abc"]
    deixis.save(scenes, "cups.jsonl")
    every = deixis.describe_many(scenes, sets=True)
    wanted = [each for each in every if target in (None, *(each.targets or [each.target]))]
    assert {each.target for each in wanted if each.targets} == {"0"}
    monkeypatch.setattr(resuming, "_SECONDS_BETWEEN_CHECKPOINTS", 0)
    monkeypatch.setattr(
        batch, "_parcels", lambda tasks, *_, **__: ([(s, [i])] for s, own in tasks for i in own)
    )
    write, turns = resuming.Output.write, itertools.cycle([True, False])

    def write_or_stop(*arguments):
        if not next(turns):
            raise KeyboardInterrupt
        write(*arguments)

    monkeypatch.setattr(resuming.Output, "write", write_or_stop)
    arguments = ["cups.jsonl", "--sets", "--jobs", "1", "-o", "out.jsonl", "--resume"]
    assert [status_of(*arguments, *["--target", target] * bool(target)) for _ in range(12)] == [130] * 11 + [
        0
    ]
    assert list(deixis.load_records("out.jsonl")) == wanted
    sets = sum(bool(each.targets) for each in wanted)
    objects = len(wanted) - sets
    assert capsys.readouterr().err.endswith(f"\n{objects} objects: {objects} unique; sets: {sets}\n")


def test_a_full_disk(job):
    def limit_files():
        resource.setrlimit(resource.RLIMIT_FSIZE, (len(job[1]) // 2,) * 2)

    arguments = [job[0], *OPTIONS, "--output", "out.jsonl"]
    command = [sys.executable, "-c", DYING, "999", "0", "describe", *arguments]
    full = subprocess.run(command, preexec_fn=limit_files, capture_output=True, text=True)
    assert full.returncode == 2
    assert full.stderr.startswith(
        "error: out.jsonl: can't be written: file too large; when that is put right"
    )
    assert json.loads(Path("out.jsonl.resume").read_text())["length"] > 0
    assert status_of(*arguments, "--resume") == 0
    assert Path("out.jsonl").read_bytes() == job[1]


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ("options", "the options have changed"),
        ("scenes.jsonl", "the input has changed"),
        ("out.jsonl.partial", "has changed since that run"),
        ("out.jsonl.resume", "is damaged"),
    ],
)
def test_resume_refuses_after_a_change(change, cause, monkeypatch, capsys):
    deixis.save(generate("4-3", 9), "scenes.jsonl")
    arguments = ["scenes.jsonl", "--output", "out.jsonl", "--resume"]
    write = resuming.Output.write

    def write_and_stop(*parcel):
        write(*parcel)
        raise KeyboardInterrupt

    monkeypatch.setattr(resuming.Output, "write", write_and_stop)
    assert status_of(*arguments) == 130
    if change == "options":
        arguments += ["--max-vars", "2"]
    else:
        Path(change).write_text(
            Path(change).read_text().replace("small", "large", 1).replace('"length"', "?")
        )
        Path(change).write_text(Path(change).read_text().replace("unique", "UNIQUE"))
    before = Path("out.jsonl.partial").read_bytes()
    assert status_of(*arguments) == 2
    assert cause in capsys.readouterr().err
    assert Path("out.jsonl.partial").read_bytes() == before


def test_ctrl_c_reaches_into_a_kernel():
    deixis.save(generate([100], 1), "hard.jsonl")
    code = (
        "import os, signal, threading; from deixis.search import exact; from deixis.cli import main\n"
        "watched = exact._run_watched\n"
        "def interrupted(*search):\n"
        "    threading.Timer(0.2, os.kill, [os.getpid(), signal.SIGINT]).start()\n"
        "    return watched(*search)\n"
        "exact._run_watched = interrupted\n"
        "main('describe hard.jsonl --language paper --max-vars 6 --timeout 9999 --jobs 1'.split())"
    )
    assert subprocess.run([sys.executable, "-c", code], timeout=300).returncode == 130


def test_gzip_on_standard_input(job):
    command = [sys.executable, "-m", "deixis", "describe", "-", *OPTIONS, "--json"]
    assert subprocess.check_output(command, input=gzip.compress(Path(job[0]).read_bytes())) == job[1]


def test_invalid_scenes_are_passed_over_and_listed(capsys):
    Path("scenes.jsonl").write_text('{"objects": [{"box": 1}]}\n{"objects": [{"name": "cup"}]}\n')
    assert status_of("scenes.jsonl", "--skip-invalid") == 0
    out, err = capsys.readouterr()
    assert "the cup" in out
    assert "line 1" in err
    assert err.endswith("1 object: 1 unique; invalid scenes passed over: 1\n")


def test_a_cluster_that_loses_a_worker_gives_the_same_bytes(job, monkeypatch):
    distributed = pytest.importorskip("distributed")
    monkeypatch.setattr(batch, "_TARGETS_A_PARCEL", 7)
    settings = {"host": "127.0.0.1", "dashboard_address": None, "silence_logs": 60}
    with distributed.LocalCluster(n_workers=2, threads_per_worker=1, **settings) as cluster:
        victim, write, parcels = next(iter(cluster.workers.values())).pid, resuming.Output.write, []

        def write_and_kill(*parcel):
            write(*parcel)
            parcels.append(parcel)
            if len(parcels) == 3:
                os.kill(victim, signal.SIGKILL)

        monkeypatch.setattr(resuming.Output, "write", write_and_kill)
        assert (
            status_of(job[0], *OPTIONS, "--output", "out.jsonl", "--scheduler", cluster.scheduler_address)
            == 0
        )
        address = cluster.scheduler_address
    assert len(parcels) > 6
    assert Path("out.jsonl").read_bytes() == job[1]

    monkeypatch.setattr(pools, "_PATIENCE", 0.3)
    with pytest.raises(deixis.InputError, match="no Dask scheduler answers"):
        list(deixis.describe_many(generate("2", 1), scheduler=address))


def test_a_cluster_s_device_need_not_be_here(command, sets, monkeypatch):
    monkeypatch.setattr(batch, "run", lambda *_: iter(()))
    network = Path(deixis.__file__).parent / "neural"
    line = f"describe coco --method neural --network {network} --device cuda:99 -o out"
    assert "no such GPU" in command(line)[2]
    assert command(f"{line} --scheduler a-cluster")[0] == 0
