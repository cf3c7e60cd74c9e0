#!/usr/bin/env python3
"""Acts as the LSF command that it is linked to in FOLDER/bin. `lsf.py FOLDER` ends all jobs.

It follows LSF's manual and has never been compared with LSF itself. The wording of errors, their
exit status and all of lalloc are assumptions. Resources and time limits are checked, not enforced.
"""

import json
import os
import re
import shlex
import signal
import subprocess
import sys
import time
from pathlib import Path

NAME = Path(sys.argv[0]).name
HOME = Path(sys.argv[1] if NAME == "lsf.py" else Path(sys.argv[0]).parent.parent).absolute()
JOBS = HOME / "jobs"
ENDED = ("DONE", "EXIT")
CONDITIONS = {"ended": ENDED, "done": ("DONE",), "exit": ("EXIT",)}
# What each option's value must match; None if it takes none.
SUBMIT_OPTIONS = {
    **dict.fromkeys(["-I", "-Ip", "-Is", "-K", "-x"]),
    **dict.fromkeys(["-J", "-o", "-oo", "-e", "-eo", "-w", "-R", "-P", "-G", "-q"], r".+"),
    "-n": r"[1-9]\d*(,[1-9]\d*)?",
    "-nnodes": r"[1-9]\d*",
    "-W": r"(\d+:)?\d+",
}


def refuse(message):
    print(message, file=sys.stderr)
    sys.exit(255)


def parse(arguments, known):
    """Returns the leading options, and the rest."""
    options, rest = {}, list(arguments)
    while rest and rest[0].startswith("-"):
        option = rest.pop(0)
        if option not in known:
            refuse(f"{NAME}: illegal option -- {option[1:]}")
        if known[option] and not (rest and re.fullmatch(known[option], rest[0])):
            refuse(f"{NAME}: bad argument for option {option}")
        options[option] = rest.pop(0) if known[option] else True
    return options, rest


def state(job):
    try:
        return (JOBS / job / "state").read_text().strip()
    except OSError:
        return None


def set_state(job, value):
    (JOBS / job / "next").write_text(value)
    (JOBS / job / "next").replace(JOBS / job / "state")


def new_job():
    number = 101
    while True:
        try:
            (JOBS / str(number)).mkdir()
            return str(number)
        except FileExistsError:
            number += 1


def embedded_options(script):
    """The #BSUB lines. Unlike Slurm's, they count after the first command too."""
    words = []
    for line in script.decode(errors="replace").splitlines():
        if line.startswith("#BSUB"):
            words += shlex.split(line[len("#BSUB") :], comments=True)
    return parse(words, SUBMIT_OPTIONS)[0]


def dependencies(expression):
    """Pairs of a job and the states to wait for. Of the operators, only && is modelled."""
    pairs = []
    for term in expression.split("&&") if expression else []:
        match = re.fullmatch(r"\s*(ended|done|exit)\((\d+)\)\s*", term)
        if not match or not state(match[2]):
            refuse(f"{term.strip()}: Dependency condition invalid. Job not submitted.")
        pairs.append((match[2], CONDITIONS[match[1]]))
    return pairs


def stream(job, options, append):
    """The file that -o appends to or -oo replaces; likewise -e and -eo."""
    for option, mode in ((append + "o", "wb"), (append, "ab")):
        if option in options:
            return open(options[option].replace("%J", job).replace("%I", "0"), mode)
    return None


def signal_group(process, number):
    try:
        os.killpg(process.pid, number)
    except ProcessLookupError:
        pass


def execute(job, command, options, waits):
    """Runs the job when its turn comes, unless it is killed, and returns its exit status."""
    killed = JOBS / job / "killed"
    for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        signal.signal(number, lambda *_: killed.touch())

    def wanted():
        return killed.parent.exists() and not killed.exists()

    while wanted() and not all(state(other) in (None, *states) for other, states in waits):
        time.sleep(0.02)
    if not wanted():
        return 130
    output, errors = stream(job, options, "-o"), stream(job, options, "-e")
    (JOBS / job / "tmp").mkdir()
    variables = {
        "LSB_JOBID": job,
        "LSB_JOBNAME": options.get("-J", ""),
        "LSB_QUEUE": options.get("-q", "normal"),
        "LS_SUBCWD": os.getcwd(),
        "__LSF_JOB_TMPDIR__": str(JOBS / job / "tmp"),
    }
    set_state(job, "RUN")
    process = subprocess.Popen(
        command,
        env={**os.environ, **variables},
        stdout=output,
        stderr=errors or output,
        start_new_session=True,
    )
    while wanted() and process.poll() is None:
        time.sleep(0.02)
    # LSF leaves ten seconds between these.
    for number in (signal.SIGINT, signal.SIGTERM, signal.SIGKILL):
        signal_group(process, number)
        try:
            process.wait(1)
        except subprocess.TimeoutExpired:
            pass
    status = process.wait()
    return status if status >= 0 else 128 - status


def run(job, *details):
    status = 1
    try:
        status = execute(job, *details)
    finally:
        set_state(job, "EXIT" if status else "DONE")
    return status


def detach():
    """Leaves the caller's session and files, or bats would wait for the job."""
    os.setsid()
    nothing = os.open(os.devnull, os.O_RDWR)
    for descriptor in range(3):
        os.dup2(nothing, descriptor)
    os.closerange(3, 1024)


def submit(options, words):
    script = b"" if words else sys.stdin.buffer.read()
    if not words and not script.strip():
        refuse("No command is specified. Job not submitted.")
    options = {**embedded_options(script), **options}
    waits = dependencies(options.get("-w"))
    job = new_job()
    command = ["/bin/sh", "-c", " ".join(words)]
    if script:
        spooled = JOBS / job / "script"
        spooled.write_bytes(script)
        spooled.chmod(0o700)
        command = [spooled] if script.startswith(b"#!") else ["/bin/sh", spooled]
    set_state(job, "PEND")
    queue = f"queue <{options['-q']}>" if "-q" in options else "default queue <normal>"
    if "BSUB_QUIET" not in os.environ:
        print(f"Job <{job}> is submitted to {queue}.", flush=True)
    if options.keys() & {"-I", "-Ip", "-Is", "-K"}:
        print("<<Waiting for dispatch ...>>", file=sys.stderr, flush=True)
        return run(job, command, options, waits)
    if os.fork() == 0:
        detach()
        run(job, command, options, waits)
    return 0


def bsub(arguments):
    return submit(*parse(arguments, SUBMIT_OPTIONS))


def lalloc(arguments):
    if not arguments or not re.fullmatch(SUBMIT_OPTIONS["-nnodes"], arguments[0]):
        refuse("lalloc: the first argument is the number of nodes")
    options, words = parse(arguments[1:], SUBMIT_OPTIONS)
    return submit({**options, "-Is": True}, words or ["sh"])


def unfinished():
    jobs = sorted(os.listdir(JOBS), key=int)
    return [job for job in jobs if state(job) not in (None, *ENDED)]


def bjobs(arguments):
    known = {"-a": None, "-noheader": None, "-o": r"(jobid|stat)( (jobid|stat))*"}
    options, jobs = parse(arguments, known)
    if "-a" in options and not jobs:
        remembered = [job.name for job in sorted(JOBS.iterdir()) if state(job.name)]
        jobs = remembered or refuse("No job found")
    fields = options.get("-o", "jobid stat").split()
    rows = [{"jobid": job, "stat": state(job)} for job in jobs or unfinished()]
    if "-noheader" not in options and any(row["stat"] for row in rows):
        print(*map(str.upper, fields))
    for row in rows:
        if row["stat"]:
            print(*(row[field] for field in fields))
        else:
            print(f"Job <{row['jobid']}> is not found", file=sys.stderr)
    return 0 if all(row["stat"] for row in rows) else 255


def bkill(arguments):
    status = 0
    for job in parse(arguments, {})[1] or refuse("bkill: a job ID is required"):
        if job in unfinished():
            (JOBS / job / "killed").touch()
            print(f"Job <{job}> is being terminated")
        else:
            reason = "Job has already finished" if state(job) else "No matching job found"
            print(f"Job <{job}>: {reason}", file=sys.stderr)
            status = 255
    return status


def stop():
    # The latest first, so that no job starts because one that it waits for has ended.
    for job in reversed(unfinished()):
        (JOBS / job / "killed").touch()
    deadline = time.monotonic() + 120  # for a hang, not for speed
    while unfinished() and time.monotonic() < deadline:
        time.sleep(0.02)
    return 1 if unfinished() else 0


if NAME == "lsf.py":
    sys.exit(stop())
with open(HOME / "calls", "a") as calls:
    calls.write(json.dumps([NAME, *sys.argv[1:]]) + "\n")
sys.exit({"bsub": bsub, "bjobs": bjobs, "bkill": bkill, "lalloc": lalloc}[NAME](sys.argv[1:]))
