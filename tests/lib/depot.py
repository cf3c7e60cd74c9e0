"""A stand-in, on loopback, for what Artifactory's and Nexus's manuals say of uploads.

    /artifactory/NAME/...  PUT makes folders, checks X-Checksum-Sha256, and takes ;KEY=VALUE
    /repository/yum/...    PUT, at least two folders deep, and no file twice
    /repository/apt/       POST of a bare deb, which goes to pool/
    /repository/raw/...    PUT makes folders

It wants the login `deploy:secret` or the token `sesame`, prints its port, and logs each request to
`requests`. While a file `drop` holds a regex, a PUT that matches is cut off halfway; while `hold`
does, it is answered only when that file is gone. While there is a file `digest`, the login is
Digest's; while there is `open`, none is needed. Each Authorization header goes to `logins`.

Each line of `script` is a JSON rule that answers in the server's place. Its keys are `match` (a
regex for "METHOD PATH"), `status` (0 hangs up), and optionally `phrase`, `headers`, `body`,
`times`, `guests` (only for requests without a login) and `carry_out` (the request takes effect).
"""

import base64
import hashlib
import json
import re
import subprocess
import time
from collections import Counter
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.parse import unquote
from urllib.request import parse_http_list, parse_keqv_list

LOGINS = ("Basic " + base64.b64encode(b"deploy:secret").decode(), "Bearer sesame")
uses = Counter()


def matches(control, path):
    try:
        return re.search(Path(control).read_text().strip(), path)
    except FileNotFoundError:
        return None


def take_rule(request, is_guest):
    for line in Path("script").read_text().splitlines() if Path("script").exists() else []:
        rule = json.loads(line)
        is_left = "times" not in rule or uses[line] < rule["times"]
        if is_left and re.search(rule["match"], request) and (is_guest or not rule.get("guests")):
            uses[line] += 1
            return rule
    return {}


def md5(*parts):
    return hashlib.md5(":".join(parts).encode()).hexdigest()


class Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def log_message(self, *_):
        pass

    def answer(self, status, body=b"", headers=None):
        if self.rule:
            status, body = self.rule["status"], self.rule.get("body", "").encode()
            headers = self.rule.get("headers")
        with open("requests", "a") as log:
            print(self.command, self.path, status, file=log)
        if not status:
            self.close_connection = True
            return
        self.send_response_only(status, self.rule.get("phrase"))
        for name, value in (headers or {}).items():
            self.send_header(name, value)
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        if self.command != "HEAD":
            self.wfile.write(body)

    def store(self, file, body):
        file.parent.mkdir(parents=True, exist_ok=True)
        file.with_name("draft").write_bytes(body)
        file.with_name("draft").rename(file)
        self.answer(201)

    def put(self, file, body):
        if matches("hold", self.path):
            Path("holding").touch()
        while matches("hold", self.path):
            time.sleep(0.05)
        sha256 = hashlib.sha256(body).hexdigest()
        if self.headers.get("X-Checksum-Sha256", sha256) != sha256:
            return self.answer(409)
        if self.path.startswith("/repository/apt/"):
            return self.answer(405)
        if self.path.startswith("/repository/yum/") and (file.exists() or self.path.count("/") < 5):
            return self.answer(400)
        return self.store(file, body)

    def post(self, body):
        if self.path != "/repository/apt/" or self.headers["Content-Type"] != "multipart/form-data":
            return self.answer(400)
        Path("posted.deb").write_bytes(body)
        name, version, architecture = subprocess.check_output(
            ["dpkg-deb", "--show", "--showformat", "${Package} ${Version} ${Architecture}", "posted.deb"],
            text=True).split()
        return self.store(
            Path(f"depot/repository/apt/pool/{name[0]}/{name}/{name}_{version}_{architecture}.deb"), body)

    def is_logged_in(self, login):
        if not Path("digest").exists():
            return login in LOGINS or Path("open").exists()
        if not login.startswith("Digest "):
            return False
        given = parse_keqv_list(parse_http_list(login[len("Digest "):]))
        return given["response"] == md5(md5(given["username"], "depot", "secret"), "once", given["nc"],
                                        given["cnonce"], "auth", md5(self.command, self.path))

    def serve(self):
        size = int(self.headers.get("Content-Length", 0))
        if self.command == "PUT" and matches("drop", self.path):
            self.rfile.read(size // 2)
            self.close_connection = True
            return None
        body = self.rfile.read(size)
        file = Path("depot" + unquote(self.path.split(";")[0]))
        login = self.headers.get("Authorization", "")
        with open("logins", "a") as log:
            print(login, file=log)
        self.rule = take_rule(f"{self.command} {self.path}", not login)
        if self.rule and not self.rule.get("carry_out"):
            return self.answer(None)
        if not self.is_logged_in(login):
            scheme = 'Digest nonce="once", qop="auth",' if Path("digest").exists() else "Basic"
            return self.answer(401, headers={"WWW-Authenticate": scheme + ' realm="depot"'})
        if self.command == "PUT":
            return self.put(file, body)
        if self.command == "POST":
            return self.post(body)
        if not file.is_file():
            return self.answer(404)
        if self.command == "DELETE":
            file.unlink()
            return self.answer(200)
        return self.answer(200, file.read_bytes())

    do_GET = do_HEAD = do_PUT = do_POST = do_DELETE = serve


server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
print(server.server_address[1], flush=True)
server.serve_forever()
