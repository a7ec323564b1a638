"""A Hugging Face Hub on the loopback interface, with as much of its API as the real clients use here.

with StandInHub() as hub:
    hub.commit("datasets", "me/corpus", {"README.md": b"...", "data/train.parquet": b"..."})
    subprocess.run([...], env=hub.environment(tmp_path))
"""

import base64
import hashlib
import json
import os
import re
import socket
import threading
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qs, unquote, urlsplit

import yaml

TOKEN = "hf_standIn"


@dataclass
class Repository:
    private: bool = False
    commits: dict = field(default_factory=dict)  # commit -> {path: bytes}, oldest first
    pull_requests: list = field(default_factory=list)  # {path: bytes} of each

    @property
    def head(self):
        return list(self.commits)[-1]

    @property
    def files(self):
        return self.commits[self.head]

    def add(self, files):
        commit = hashlib.sha1(repr((list(self.commits), sorted(files.items()))).encode()).hexdigest()
        self.commits[commit] = files
        return commit


class Refusal(Exception):
    def __init__(self, status, code="", commit=""):
        self.status, self.headers = status, {"X-Error-Code": code, "X-Repo-Commit": commit, "Retry-After": "0"}


def is_large(path):
    return path.endswith(".parquet")


def object_id(path, content):
    if is_large(path):
        return hashlib.sha256(content).hexdigest()
    return hashlib.sha1(b"blob %d\0" % len(content) + content).hexdigest()


class StandInHub(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.repositories = {}  # (kind, name) -> Repository
        self.large_files = {}  # SHA-256 -> bytes
        self.requests = []  # "METHOD /path"
        self.faults = []

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()

    def environment(self, home):
        """For a subprocess, which then reaches no other host: this server is also its proxy, and refuses."""
        inherited = {k: v for k, v in os.environ.items() if not re.match("HF_|HUGGING|.*_PROXY$", k.upper())}
        return inherited | {
            "HF_ENDPOINT": self.url,
            "HF_HOME": str(home),
            "HF_TOKEN": TOKEN,
            "HF_HUB_DISABLE_XET": "1",
            "HF_HUB_DISABLE_TELEMETRY": "1",
            "HF_UPDATE_DOWNLOAD_COUNTS": "0",
            "https_proxy": self.url,
            "no_proxy": "127.0.0.1",
        }

    def redirect(self, monkeypatch, home):
        """Point this process's huggingface_hub here, and bar every other address.

        `datasets` copies its settings, so it needs a subprocess.
        """
        from huggingface_hub import close_session, constants, hf_api

        def connect(own, address):
            assert address == self.server_address, f"a client left the stand-in for {address}"
            return plain_connect(own, address)

        def look_up(host, *more, **options):
            assert host == self.server_address[0], f"a client left the stand-in for {host}"
            return plain_look_up(host, *more, **options)

        plain_connect, plain_look_up = socket.socket.connect, socket.getaddrinfo
        monkeypatch.setattr(socket.socket, "connect", connect)
        monkeypatch.setattr(socket, "getaddrinfo", look_up)
        close_session()  # it may hold an open connection to another host
        monkeypatch.setattr(hf_api.api, "endpoint", self.url)  # behind functions such as upload_folder

        monkeypatch.setenv("HF_TOKEN", TOKEN)
        monkeypatch.delenv("HUGGING_FACE_HUB_TOKEN", raising=False)
        monkeypatch.setattr(constants, "HF_TOKEN_PATH", str(home / "token"))
        monkeypatch.setattr(constants, "HF_HUB_CACHE", str(home / "hub"))
        monkeypatch.setattr(constants, "HF_HUB_DISABLE_XET", True)
        monkeypatch.setattr(constants, "HF_HUB_DISABLE_TELEMETRY", True)
        template = constants.HUGGINGFACE_CO_URL_TEMPLATE.replace(constants.ENDPOINT, self.url)
        monkeypatch.setattr(constants, "HUGGINGFACE_CO_URL_TEMPLATE", template)
        monkeypatch.setattr(constants, "ENDPOINT", self.url)

    def commit(self, kind, name, files):
        """Put files in a repository of `kind` "datasets" or "models", as someone else might have."""
        repository = self.repositories.setdefault((kind, name), Repository())
        return repository.add({**(repository.files if repository.commits else {}), **files})

    def fail(self, pattern, fault, times=1_000):
        """Answer requests that match with a status, or with "drop" (before acting) or "drop after"."""
        self.faults.append([pattern, fault, times])


class Handler(BaseHTTPRequestHandler):
    def log_message(self, *_):
        pass

    def serve(self):
        url = urlsplit(self.path)
        self.query = parse_qs(url.query)
        self.body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        request = f"{self.command} {url.path}"
        self.server.requests.append(request)
        fault = None
        for entry in self.server.faults:
            if entry[2] and re.search(entry[0], request):
                fault, entry[2] = entry[1], entry[2] - 1
        if fault == "drop":
            return
        try:
            if isinstance(fault, int):
                raise Refusal(fault)
            status, headers, content = self.route(request)
        except Refusal as refusal:
            status, headers, content = refusal.status, refusal.headers, {"error": self.responses[refusal.status][0]}
        if fault == "drop after":
            return
        if not isinstance(content, bytes):
            headers, content = {**headers, "Content-Type": "application/json"}, json.dumps(content).encode()
        self.send_response(status)
        for name, value in {**headers, "Content-Length": len(content)}.items():
            if value != "":
                self.send_header(name, value)
        self.end_headers()
        if self.command != "HEAD":
            self.wfile.write(content)

    do_GET = do_HEAD = do_POST = do_PUT = serve

    def route(self, request):
        name = "([^/]+/[^/]+)"
        api = f"/api/(datasets|models)/{name}"
        for pattern, action in {
            "POST /api/repos/create": self.create,
            "POST /api/validate-yaml": self.validate,
            f"GET {api}(?:/revision/([^/]+))?": self.info,
            f"GET {api}/tree/([^/]+)/?(.*)": self.tree,
            f"POST {api}/paths-info/([^/]+)": self.paths_info,
            f"POST {api}/preupload/main": self.preupload,
            f"POST {api}/commit/main": self.commit,
            rf"POST /(?:(datasets)/)?{name}\.git/info/lfs/objects/batch": self.batch,
            "PUT /lfs/(.+)": self.upload,
            f"(?:GET|HEAD) /(?:(datasets)/)?{name}/resolve/([^/]+)/(.+)": self.resolve,
        }.items():
            if match := re.fullmatch(pattern, request):
                answer = action(*(part and unquote(part) for part in match.groups()))
                return answer if isinstance(answer, tuple) else (200, {}, answer)
        raise Refusal(404)

    def authorize(self):
        if self.headers.get("Authorization") != f"Bearer {TOKEN}":
            raise Refusal(401)

    def find(self, kind, name, revision=None):
        repository = self.server.repositories.get((kind or "models", name))
        if repository is None:
            raise Refusal(404, "RepoNotFound")
        if repository.private:
            self.authorize()
        commit = repository.head if revision in (None, "main") else revision
        if commit not in repository.commits:
            raise Refusal(404, "RevisionNotFound")
        return repository, commit, repository.commits[commit]

    def create(self):
        self.authorize()
        asked = json.loads(self.body)
        kind, name = asked.get("type", "model") + "s", f"{asked['organization']}/{asked['name']}"
        answer = {"url": f"{self.server.url}/{'datasets/' * (kind == 'datasets')}{name}"}
        if (kind, name) in self.server.repositories:
            return 409, {}, answer
        self.server.commit(kind, name, {".gitattributes": b"*.parquet filter=lfs diff=lfs merge=lfs -text\n"})
        private = asked.get("private") or asked.get("visibility") == "private"
        self.server.repositories[kind, name].private = private
        return answer

    def validate(self):
        try:
            yaml.safe_load(json.loads(self.body)["content"].split("---\n")[1])
        except yaml.YAMLError as error:
            return 400, {}, {"errors": [{"message": str(error)}]}
        return {}

    def info(self, kind, name, revision):
        repository, commit, files = self.find(kind, name, revision)
        siblings = [{"rfilename": path} for path in files]
        return {"id": name, "sha": commit, "private": repository.private, "siblings": siblings}

    def entries(self, kind, name, revision):
        entries = {}
        for path, content in self.find(kind, name, revision)[2].items():
            entries[path] = {"type": "file", "path": path, "size": len(content), "oid": object_id("", content)}
            if is_large(path):
                entries[path]["lfs"] = {"oid": object_id(path, content), "size": len(content), "pointerSize": 130}
            while path := path.rpartition("/")[0]:
                entries[path] = {"type": "directory", "path": path, "size": 0, "oid": "0" * 40}
        return entries

    def tree(self, kind, name, revision, folder):
        entries = self.entries(kind, name, revision)
        if folder and entries.get(folder, {}).get("type") != "directory":
            raise Refusal(404, "EntryNotFound")
        recursive = self.query.get("recursive", [""])[0].lower() in ("true", "1")
        prefix = f"{folder}/" if folder else ""
        below = [path for path in sorted(entries) if path.startswith(prefix)]
        return [entries[path] for path in below if recursive or "/" not in path.removeprefix(prefix)]

    def paths_info(self, kind, name, revision):
        entries = self.entries(kind, name, revision)
        return [entries[path] for path in parse_qs(self.body.decode()).get("paths", []) if path in entries]

    def resolve(self, kind, name, revision, path):
        _, commit, files = self.find(kind, name, revision)
        if path not in files:
            raise Refusal(404, "EntryNotFound", commit)
        content = files[path]
        headers = {"ETag": f'"{object_id(path, content)}"', "X-Repo-Commit": commit, "Accept-Ranges": "bytes"}
        if span := re.fullmatch(r"bytes=(\d+)-(\d*)", self.headers.get("Range", "")):
            first, last = int(span[1]), min(int(span[2] or len(content)), len(content) - 1)
            return 206, {**headers, "Content-Range": f"bytes {first}-{last}/{len(content)}"}, content[first : last + 1]
        return 200, headers, content

    def preupload(self, kind, name):
        self.authorize()
        files = self.find(kind, name)[2]
        return {
            "files": [
                {
                    "path": path,
                    "uploadMode": "lfs" if is_large(path) else "regular",
                    "shouldIgnore": False,
                    "oid": object_id(path, files[path]) if path in files else None,
                }
                for path in (file["path"] for file in json.loads(self.body)["files"])
            ]
        }

    def batch(self, kind, name):
        self.authorize()
        self.find(kind, name)
        objects = json.loads(self.body)["objects"]
        for entry in objects:
            if entry["oid"] not in self.server.large_files:
                entry["actions"] = {"upload": {"href": f"{self.server.url}/lfs/{entry['oid']}"}}
        return {"transfer": "basic", "objects": objects}

    def upload(self, oid):
        if hashlib.sha256(self.body).hexdigest() != oid:
            raise Refusal(400)
        self.server.large_files[oid] = self.body
        return {}

    def commit(self, kind, name):
        self.authorize()
        repository, head, files = self.find(kind, name)
        files = dict(files)
        for line in map(json.loads, self.body.splitlines()):
            key, value = line["key"], line["value"]
            if key == "header" and value.get("parentCommit", head) != head:
                raise Refusal(412)
            if key == "file":
                files[value["path"]] = base64.b64decode(value["content"])
            if key == "lfsFile":
                if value["oid"] not in self.server.large_files:
                    raise Refusal(400)
                files[value["path"]] = self.server.large_files[value["oid"]]
            if key == "deletedFile" and files.pop(value["path"], None) is None:
                raise Refusal(404, "EntryNotFound")
        if self.query.get("create_pr"):
            repository.pull_requests.append(files)
            url = f"{self.server.url}/{name}"
            return {"commitOid": head, "commitUrl": f"{url}/commit/{head}", "pullRequestUrl": f"{url}/discussions/1"}
        commit = repository.add(files)
        prefix = "datasets/" * (kind == "datasets")
        return {"commitOid": commit, "commitUrl": f"{self.server.url}/{prefix}{name}/commit/{commit}"}
