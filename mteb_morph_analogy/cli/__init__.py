"""The `morph-analogy` command. Each subcommand is a module with `add_arguments` and `run`."""

import argparse
import importlib
import io
import os
import signal
import sys
from collections.abc import Sequence

from mteb_morph_analogy.cli.columns import attach_columns
from mteb_morph_analogy.errors import InputError

COMMANDS = {
    "vectors": "train word vectors on a corpus, or encode a word list, and save them",
    "generate": "discover a language's morphology and write a benchmark",
    "rules": "list the rules that were discovered, or one rule's pairs",
    "evaluate": "score a model or a vector file",
    "compare": "test one model's lead over another, by language, phenomenon and section",
    "export": "write a dataset in another tool's format",
    "audit": "check a dataset against reference morphology",
    "report": "make a leaderboard page from results",
    "submit": "check a run, and add it to the leaderboard or post it to the model's Hub page",
    "publish": "upload a dataset to the Hugging Face Hub",
    "mteb": "run the mteb command with this package's tasks registered",
}


def main(argv: Sequence[str] | None = None) -> int:
    words = attach_columns(list(sys.argv[1:] if argv is None else argv))
    parser = argparse.ArgumentParser(prog="morph-analogy", description="Morphological analogy benchmarks for MTEB.")
    commands = parser.add_subparsers(dest="command", metavar="COMMAND", required=True)
    for name, summary in COMMANDS.items():
        command = commands.add_parser(name, help=summary, description=f"{summary[0].upper()}{summary[1:]}.")
        if words[:1] == [name] and name != "mteb":
            importlib.import_module(f"{__name__}.{name}").add_arguments(command)
    # What follows `mteb`, --help too, is the host's to parse.
    args = argparse.Namespace(command="mteb", words=words[1:]) if words[:1] == ["mteb"] else parser.parse_args(words)

    if isinstance(sys.stdout, io.TextIOWrapper):
        # Windows gives a pipe or a file its local code page, which lacks most languages' letters.
        sys.stdout.reconfigure(encoding=None if sys.stdout.isatty() else "utf-8", errors="backslashreplace")
    earlier = signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        importlib.import_module(f"{__name__}.{args.command}").run(args)
        sys.stdout.flush()
    except InputError as error:
        return _fail(str(error))
    except MemoryError:
        return _fail("out of memory; use fewer words or dimensions")
    except KeyboardInterrupt:
        return _fail("interrupted", 130)
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except OSError as error:  # such as a full disk under redirected output
        return _fail(str(error))
    finally:
        signal.signal(signal.SIGTERM, earlier)
    return 0


def _fail(message: str, status: int = 1) -> int:
    print(f"morph-analogy: {message}", file=sys.stderr)
    return status
