"""The job-array script, on a private one-machine Slurm that listens only on loopback."""

import contextlib
import getpass
import json
import os
import shutil
import socket
import subprocess
import tempfile
from pathlib import Path

import numpy as np
import pytest
from pictures import noise, read, save
from waiting import wait_for

SCRIPT = Path(__file__).resolve().parents[3] / "data/slurm" / "linseed-array.sbatch"
PATH = os.environ["PATH"] + ":/usr/sbin"
PROGRAMS = ["munged", "slurmctld", "slurmd", "sbatch", "sinfo"]
CONFIGURATION = """
ClusterName=linseed
SlurmUser={user}
SlurmdUser={user}
SlurmctldHost=localhost(127.0.0.1)
SlurmctldPort={ports[0]}
SlurmdPort={ports[1]}
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
AuthType=auth/munge
AuthInfo=socket={home}/munge.socket
StateSaveLocation={home}/state
SlurmdSpoolDir={home}/spool
SlurmctldPidFile={home}/slurmctld.pid
SlurmdPidFile={home}/slurmd.pid
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
JobAcctGatherType=jobacct_gather/none
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SlurmdParameters=config_overrides
SchedulerParameters=batch_sched_delay=0
MpiDefault=none
MailProg=/bin/true
ReturnToService=2
NodeName=localhost NodeAddr=127.0.0.1 CPUs=4
PartitionName=all Nodes=ALL Default=YES State=UP
"""


def find_free_ports():
    with socket.socket() as first, socket.socket() as second:
        for listener in (first, second):
            listener.bind(("127.0.0.1", 0))
        return [listener.getsockname()[1] for listener in (first, second)]


def listening_addresses(ports):
    rows = [line.split() for line in Path("/proc/net/tcp").read_text().splitlines()[1:]]
    listeners = [row[1].split(":") for row in rows if row[3] == "0A"]
    return [address for address, port in listeners if int(port, 16) in ports]


@contextlib.contextmanager
def daemon(words, environment):
    with subprocess.Popen(words, env=environment) as process:
        try:
            yield
        finally:
            process.terminate()


@pytest.fixture(scope="module")
def cluster(build):
    """The environment in which Slurm's commands reach the cluster."""
    if not all(shutil.which(program, path=PATH) for program in PROGRAMS):
        pytest.skip("needs the packages munge, slurmctld, slurmd and slurm-client")

    with contextlib.ExitStack() as stack:
        # A short path, since it holds sockets.
        home = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        ports = find_free_ports()
        for name in ("state", "spool"):
            (home / name).mkdir()
        (home / "munge.key").write_bytes(os.urandom(128))
        (home / "munge.key").chmod(0o600)
        settings = CONFIGURATION.format(user=getpass.getuser(), ports=ports, home=home)
        (home / "slurm.conf").write_text(settings)

        clients = {"PATH": PATH, "SLURM_CONF": str(home / "slurm.conf")}
        shim = (build / "tests/batch/runs/liblocalhost.so").resolve(strict=True)
        servers = {**clients, "LD_PRELOAD": str(shim)}
        files = [f"--{kind}-file={home}/munge.{kind}" for kind in ("key", "pid", "seed")]
        munged = ["munged", "--foreground", "--force", f"--socket={home}/munge.socket", *files]

        stack.enter_context(daemon(munged, clients))
        wait_for((home / "munge.socket").exists)
        stack.enter_context(daemon(["slurmctld", "-D"], servers))
        stack.enter_context(daemon(["slurmd", "-D"], servers))
        wait_for(lambda: len(listening_addresses(ports)) == 2)
        assert listening_addresses(ports) == ["0100007F"] * 2

        sinfo = ["sinfo", "--noheader", "--format=%t"]
        wait_for(
            lambda: subprocess.run(sinfo, env=clients, capture_output=True).stdout == b"idle\n"
        )
        yield clients


def submit(cluster, linseed, array, *words, script=SCRIPT):
    """Returns the exit status, and the reports of the tasks in order."""
    sbatch = ["sbatch", "--wait", "--parsable", f"--array={array}", script, *words]
    environment = {**cluster, "LINSEED": str(linseed.path)}
    done = subprocess.run(sbatch, env=environment, stdout=subprocess.PIPE, text=True, timeout=200)
    paths = sorted(Path().glob(f"linseed*-{done.stdout.strip()}-*.json"))
    return done.returncode, [json.loads(path.read_text()) for path in paths]


def test_an_array_does_each_file_once_and_a_failed_task_can_be_submitted_again(linseed, cluster):
    names = [f"my $photos/day {number % 2}/{number}.png" for number in range(10)]
    for seed, name in enumerate(names):
        save(name, noise(seed=seed))
    os.truncate(names[2], 2000)
    words = ["3", "oil-paint", "--radius", "2", "--recursive", "-o", "out", "--", "my $photos"]

    status, reports = submit(cluster, linseed, "0-2", *words)
    assert status == 1
    assert sorted(file["input"] for r in reports for file in r["files"]) == sorted(names)
    assert [(r["shard"], r["written"], r["failed"]) for r in reports] == [
        (0, 4, 0),
        (1, 2, 1),
        (2, 3, 0),
    ]

    save(names[2], noise(seed=2))
    status, (report,) = submit(cluster, linseed, "1", *words)
    assert (status, report["shards"], report["written"], report["skipped"]) == (0, 3, 1, 2)

    linseed("oil-paint --radius 2 --recursive -o alone", Path("my $photos"))
    for name in names:
        inner = Path(name).relative_to("my $photos")
        assert np.array_equal(read("out" / inner), read("alone" / inner))


def test_an_array_redoes_stale_outputs_and_filters_in_place_only_once(linseed, cluster):
    for seed in range(4):
        save(f"in/{seed}.png", noise(seed=seed))
    linseed("gaussian-blur --sigma 1 in -o out")
    linseed("gaussian-blur --sigma 3 in -o expected")

    for output in (["out"], ["in", "--overwrite"], ["in", "--overwrite"]):
        words = ["2", "gaussian-blur", "--sigma", "3", "in", "-o", *output]
        assert submit(cluster, linseed, "0-1", *words)[0] == 0
        for name in os.listdir("expected"):
            assert Path(output[0], name).read_bytes() == Path("expected", name).read_bytes()


def test_a_timing_array_leaves_a_report_for_each_size_and_they_merge(linseed, cluster):
    words = ["20x10,10000,30x1", "sobel", "--device", "cpu", "--runs", "1"]
    script = SCRIPT.with_name("linseed-bench.sbatch")

    status, reports = submit(cluster, linseed, "0-3", *words, script=script)
    assert status == 2 and "task 3 has no size" in next(Path().glob("*-3.log")).read_text()
    assert [report["results"][0]["width"] for report in reports] == [20, 100, 30]
    merged = linseed.json("bench --from", *Path().glob("*.json"))
    assert [result["width"] for result in merged["results"]] == [30, 20, 100]
