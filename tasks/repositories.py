"""The files of public git repositories, read at one commit without a work tree."""

import hashlib
import re
import subprocess
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from tasks.recipes import Source

# Files of this size and more are never read, so a clone that leaves them out gives the same text as a full one.
SIZE_LIMIT = 4 << 20


@dataclass(frozen=True)
class Repositories:
    cache: Path
    """Repositories are fetched into its folder `repositories`."""
    clones: Path | None = None
    """A folder of existing clones, which are only read. Without it, or for one that it lacks, git fetches."""

    def read(self, source: Source) -> Iterator[bytes]:
        """The source's files, in an order that is fixed but mixed, so that the first ones are a fair sample."""
        folder = self.git_directory(source)
        blobs = matching_blobs(folder, source.commit, source.paths)
        if len(blobs) != source.files:
            raise SystemExit(
                f"{folder} holds {len(blobs)} files of {source.name}, but the recipe expects {source.files}; "
                "use a complete clone, or correct the recipe's `paths` or `files`"
            )
        command = ["git", f"--git-dir={folder}", "cat-file", "--batch"]
        with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as git:
            assert git.stdin and git.stdout
            for path in sorted(blobs, key=lambda path: hashlib.sha256(path.encode()).digest()):
                git.stdin.write(f"{blobs[path]}\n".encode())
                git.stdin.flush()
                size = int(git.stdout.readline().split()[2])
                yield git.stdout.read(size + 1)[:size]

    def git_directory(self, source: Source) -> Path:
        """A git directory that holds the source's commit."""
        owner, name = source.repository.removesuffix(".git").split("/")[-2:]
        own = self.cache / "repositories" / f"{owner}+{name}"
        for folder in [*self._existing(owner, name), own]:
            if _has_commit(folder, source.commit):
                return folder
        print(f"Fetching {source.repository}", file=sys.stderr)
        own.mkdir(parents=True, exist_ok=True)
        _git(own, "init", "--quiet", "--bare")
        _git(own, "fetch", "--depth=1", source.repository, f"{source.commit}:refs/commits/{source.commit}")
        return own

    def _existing(self, owner: str, name: str) -> list[Path]:
        """The git directories in the clone named OWNER+NAME, OWNER/NAME or NAME, or one folder further down."""
        if self.clones is None:
            return []
        if not self.clones.is_dir():
            raise SystemExit(f"{self.clones} is no folder; give the folder that holds the clones")
        stems = [f"{owner}+{name}", f"{owner}/{name}", name]
        clones = [self.clones / f"{stem}{ending}" for stem in stems for ending in ("", ".git")]
        heads = ["HEAD", "*/HEAD", "*/.git/HEAD"]
        return [head.parent for clone in clones for pattern in heads for head in sorted(clone.glob(pattern))]


def matching_blobs(folder: Path, commit: str, paths: str) -> dict[str, str]:
    """The object name of each matching file that is present and under the size limit, by path."""
    objects = _git(folder, "cat-file", "--batch-all-objects", "--unordered", "--batch-check").splitlines()
    small = {name for name, kind, size in map(str.split, objects) if kind == "blob" and int(size) < SIZE_LIMIT}
    tree = _git(folder, "ls-tree", "-r", "-z", commit)
    entries = re.findall(r"\d+ blob (\w+)\t([^\0]+)\0", tree)
    return {path: name for name, path in entries if name in small and re.fullmatch(paths, path)}


def _has_commit(folder: Path, commit: str) -> bool:
    command = ["git", f"--git-dir={folder}", "cat-file", "-e", f"{commit}^{{tree}}"]
    return subprocess.run(command, capture_output=True).returncode == 0


def _git(folder: Path, *arguments: str) -> str:
    done = subprocess.run(["git", f"--git-dir={folder}", *arguments], capture_output=True)
    if done.returncode:
        raise SystemExit(f"git {' '.join(arguments)} failed in {folder}: {done.stderr.decode(errors='replace')}")
    return done.stdout.decode(errors="replace")
