"""An interrupt, a kill or a full disk at any step of writing: earlier output survives, and no part of the new shows."""

import io
import itertools
import json
import os
import shutil
import signal
import subprocess
import sys
from contextlib import redirect_stderr, redirect_stdout
from functools import partial
from pathlib import Path

import pytest

from mteb_morph_analogy.cli import main

resource = pytest.importorskip("resource")

# A command, and the options that tell its later output from its earlier.
COMMANDS = {
    "vectors": ("vectors --language eng --corpus {corpus} --max-tokens 1500", "--seed 1"),
    "generate": ("generate --from {made} --sections 2", "--size 10"),
    "export a file": ("export {made} --format pairs", "--format google"),
    "export a folder": ("export {made} --format bats", "--format hub"),
}


def content(path):
    """The bytes of a file, or of a folder's files; None if there is nothing."""
    if path.is_dir():
        return {file.relative_to(path): file.read_bytes() for file in path.rglob("*") if file.is_file()}
    return path.read_bytes() if path.exists() else None


def signal_at(number, step):
    """Have this process signalled just before its `step`th change to the file system."""
    steps = itertools.count()

    def hook(event, args):
        writes = event == "open" and args[2] & (os.O_WRONLY | os.O_RDWR)
        if (writes or event in ("os.mkdir", "os.rename", "os.rmdir")) and next(steps) == step:
            signal.raise_signal(number)

    sys.addaudithook(hook)


def forked(words, prepare):
    """The exit status and the messages of a command in a child process."""
    reading, writing = os.pipe()
    if not (child := os.fork()):
        with redirect_stdout(io.StringIO()), os.fdopen(writing, "w", buffering=1) as pipe, redirect_stderr(pipe):
            prepare()
            os._exit(main(words))
    os.close(writing)
    with os.fdopen(reading) as pipe:
        return pipe.read(), os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])


def trials(command, change):
    """Replace earlier output again and again, with each fault at each step until the command gets through."""
    out, words = Path("room/out"), [*command, *change, "--out", "room/out", "--overwrite"]
    assert main([*command, "--out", "earlier/out"]) == main([*command, *change, "--out", "later/out"]) == 0
    known = {"earlier": content(Path("earlier/out")), "later": content(Path("later/out")), "nothing": None}
    faults = {
        "interrupt": lambda step: signal_at((signal.SIGINT, signal.SIGTERM)[step % 2], step),
        "kill": lambda step: signal_at(signal.SIGKILL, step),
        "full disk": lambda step: resource.setrlimit(resource.RLIMIT_FSIZE, (100 * 4**step,) * 2),
    }
    for fault, prepare in faults.items():
        for step in range(100):
            shutil.rmtree("room", ignore_errors=True)
            shutil.copytree("earlier", "room")
            messages, status = forked(words, partial(prepare, step))
            found = next((name for name, whole in known.items() if content(out) == whole), "a part")
            beside = [path for path in out.parent.iterdir() if path != out]
            aside = any(content(path) == known["earlier"] for path in beside)
            yield fault, status, messages, found, aside, [path.name for path in beside]
            if status == 0:
                break


@pytest.fixture(scope="module")
def made(small_glove, tmp_path_factory):
    folder = tmp_path_factory.mktemp("made")
    assert main(["generate", "--language", "eng", "--vectors", str(small_glove), "--out", str(folder)]) == 0
    return folder


@pytest.mark.parametrize("name", COMMANDS)
def test_output_is_whole_whatever_happens(name, made, small_corpus, tmp_path):
    command = [word.format(made=made, corpus=small_corpus) for word in COMMANDS[name][0].split()]
    # In a new interpreter, since it is not safe to fork one in which other tests have started threads.
    script = [sys.executable, __file__, json.dumps([command, COMMANDS[name][1].split()])]
    output = subprocess.check_output(script, cwd=tmp_path, env=os.environ | {"OMP_NUM_THREADS": "1"}, timeout=600)
    for fault, group in itertools.groupby(json.loads(output.splitlines()[-1]), lambda trial: trial[0]):
        *stopped, finished = group
        assert stopped and finished[1:] == [0, "", "later", False, []]
        for _, status, messages, found, aside, litter in stopped:
            if fault == "kill":  # between the two renamings that swap folders, the earlier one lies beside its place
                assert found in ("earlier", "later") or (found == "nothing" and aside)
                assert all(name.startswith(".") for name in litter)
            elif fault == "full disk":
                assert (status, found, litter, messages.count("\n")) == (1, "earlier", [], 1)
                assert "cannot be written" in stopped[-1][2]
            else:
                assert (status, messages) == (130, "morph-analogy: interrupted\n")
                assert found == "later" or (found == "earlier" and not litter)


if __name__ == "__main__":
    print(json.dumps(list(trials(*json.loads(sys.argv[1])))))
